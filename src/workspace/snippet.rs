//! The link to a piece of work, and the HTML that embeds it.

use super::drawing::escaped;
use super::panels::{Panel, Panels};
use crate::shell::{File, is_manifest};
use crate::value::text::join;

pub struct Snippet {
    /// The address of the site's folder.
    pub site: String,
    /// The packed work, as it stands in a link's fragment.
    pub code: String,
    /// If set, the element starts by applying this file instead.
    pub file: Option<File>,
    pub panels: Option<Panels>,
    pub autoplays: bool,
}

impl Snippet {
    /// Nothing can be escaped in a `<script>`, so a file that could end it or hide its end must travel in the code.
    pub fn can_hold(file: &File) -> bool {
        let text = file.text.to_ascii_lowercase();
        is_manifest(&file.name)
            && !text.trim().is_empty()
            && ["</script", "<script", "<!--"].iter().all(|it| !text.contains(it))
    }

    pub fn link(&self) -> String {
        format!("{}#{}", self.site, self.code)
    }

    fn panel_names(&self, separator: &str) -> Option<String> {
        self.panels.map(|panels| join(Panel::ALL.into_iter().filter(|it| panels.has(*it)).map(Panel::name), separator))
    }

    pub fn element(&self) -> String {
        let panels = self.panel_names(" ").map(|names| format!(" panels=\"{names}\"")).unwrap_or_default();
        let autoplay = if self.autoplays { " autoplay" } else { "" };
        let rest = match self.file.as_ref().filter(|file| Snippet::can_hold(file)) {
            Some(File { name, text }) => {
                format!(
                    ">\n<script type=\"text/yaml\" data-name=\"{}\">\n{}\n</script>\n",
                    escaped(name),
                    text.trim_end()
                )
            }
            None => format!(" link=\"{}\">", self.code),
        };
        let site = escaped(&self.site);
        format!(
            "<script type=\"module\" src=\"{site}embed.js\"></script>\n<kube-step{panels}{autoplay}{rest}</kube-step>"
        )
    }

    pub fn frame(&self) -> String {
        let panels = self.panel_names(",").map(|names| format!("&panels={names}")).unwrap_or_default();
        let autoplay = if self.autoplays { "&autoplay" } else { "" };
        let address = escaped(&format!("{}?embed{panels}{autoplay}#{}", self.site, self.code));
        format!("<iframe src=\"{address}\" title=\"kubestep\" width=\"100%\" height=\"500\" loading=\"lazy\"></iframe>")
    }
}
