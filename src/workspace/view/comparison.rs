//! Two strategies side by side.

use super::ControlView;
use super::chart::ChartView;
use super::picture::CardView;
use crate::phrase::Phrase;
use crate::say;
use crate::value::Text;
use crate::workspace::chart::{Chart, chart};
use crate::workspace::comparison::Comparison;
use crate::workspace::page::{Control, State};
use crate::workspace::{Playground, picture};
use std::rc::Rc;

#[derive(PartialEq)]
pub struct ComparisonView {
    pub title: Phrase,
    pub image: Text,
    /// The switch for traffic, if a Service selects the pods.
    pub traffic: Option<ControlView>,
    pub sides: Vec<Rc<SideView>>,
}

#[derive(PartialEq)]
pub struct SideView {
    pub index: usize,
    pub letter: &'static str,
    pub types: [&'static str; 2],
    pub chosen_type: usize,
    /// The fields of `rollingUpdate`, with their values.
    pub settings: Vec<(&'static str, Text)>,
    pub latest: Latest,
    pub is_playing: bool,
    pub card: Option<CardView>,
    pub figures: Vec<Phrase>,
    pub chart: Option<Rc<ChartView>>,
}

/// What last happened in a copy.
#[derive(PartialEq)]
pub enum Latest {
    Nothing,
    /// The API server has refused the strategy.
    Refusal(Phrase),
    Step {
        actor: Phrase,
        headline: Phrase,
    },
}

impl ComparisonView {
    pub fn of(state: &State) -> Option<ComparisonView> {
        let comparison = state.comparison.as_ref()?;
        let workload = comparison.workload.key();
        let mut charts = comparison.sides.each_ref().map(|side| {
            chart(&side.playground.session.sim, Some(workload)).filter(|chart| chart.now().workload == *workload)
        });
        // Both are drawn to one scale.
        let top = charts.iter().flatten().map(|chart| chart.top).max().unwrap_or(0);
        let slots = charts.iter().flatten().map(Chart::slots).max().unwrap_or(0);
        charts.iter_mut().flatten().for_each(|chart| chart.top = top);
        let sides = charts.iter().enumerate().map(|(index, chart)| {
            SideView::of(comparison, index, chart.as_ref().map(|chart| ChartView::to_look_at(chart, slots)))
        });
        let switch = |service| ControlView::of(&state.playground.session, Control::ToggleTraffic(service));
        Some(ComparisonView {
            traffic: comparison.services().into_iter().next().map(switch),
            title: say!("Two futures of {kind} {name}", kind = workload.kind, name = workload.name),
            image: comparison.image.as_str().into(),
            sides: sides.map(Rc::new).collect(),
        })
    }
}

impl SideView {
    fn of(comparison: &Comparison, index: usize, chart: Option<ChartView>) -> SideView {
        let (side, types) = (&comparison.sides[index], comparison.types());
        let playground = &side.playground;
        let setting = |name: &&'static str| (*name, side.strategy.get("rollingUpdate").get(name).to_string().into());
        let cards = picture::draw(playground.session.sim.world(), &playground.fresh).cards;
        let card = cards.iter().find(|card| card.workload.key() == comparison.workload.key());
        let figures = comparison.outcome(index).map(|outcome| {
            let time = match outcome.time {
                time if outcome.is_finished => say!("time taken {time}", time),
                time if playground.has_story_left() => say!("not finished after {time}", time),
                _ => say!("never finished"),
            };
            let most = say!("most pods {count}", count = outcome.most_pods);
            let fewest = say!("fewest available {count}", count = outcome.fewest_available);
            let failed = outcome.failed_requests.map(|count| say!("failed requests {count}", count));
            [most, fewest].into_iter().chain(failed).chain([time]).collect::<Vec<_>>()
        });
        SideView {
            index,
            letter: ["A", "B"][index],
            types,
            chosen_type: types.iter().position(|name| *name == side.strategy.str_at("type")).unwrap_or(0),
            settings: comparison.fields(index).iter().map(setting).collect(),
            latest: latest(playground),
            is_playing: comparison.is_playing,
            card: card.map(|card| CardView::of(playground, card)),
            figures: figures.unwrap_or_default(),
            chart: chart.map(Rc::new),
        }
    }
}

fn latest(playground: &Playground) -> Latest {
    let sim = &playground.session.sim;
    match (&playground.notice, sim.trace()) {
        (Some(refusal), _) => Latest::Refusal(refusal.clone()),
        (None, Some(trace)) if sim.position() > playground.opening => {
            Latest::Step { actor: trace.actor(), headline: trace.headline() }
        }
        (None, _) => Latest::Nothing,
    }
}
