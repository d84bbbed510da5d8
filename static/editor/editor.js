// The YAML editor: CodeMirror, with the page's findings, fixes and completions.

import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { StyleModule } from "style-mod";

/**
 * @typedef {[line: number, text?: string]} LineEdit Without a text, the line is deleted.
 * @typedef {{ line: number, severity: "error" | "warning" | "hint", advice: string, message: string, fix: LineEdit[] }} Finding
 * @typedef {[line: number, translation: string]} Gloss
 * @typedef {{ work: number, name: string, text: string, findings: Finding[], pointed?: [number, number], glosses: Gloss[] }} OpenFile It mirrors `EditorFile`.
 * @typedef {ReturnType<typeof createEditor>} Editor
 * @typedef {object} Hooks
 * @property {(name: string, text: string) => void} edit
 * @property {(before: string, after: string) => import("@codemirror/autocomplete").Completion[]} suggest
 * @property {() => void} apply
 * @property {() => { file: string, fix: string }} words
 */

// CodeMirror would add a <style> element, which the Content-Security-Policy forbids.
const sheet = new CSSStyleSheet();
/** @type {Set<string>} */
const rules = new Set();
document.adoptedStyleSheets.push(sheet);
StyleModule.mount = (_, modules) => {
  const known = rules.size;
  for (const module of [modules].flat()) rules.add(module.getRules());
  if (rules.size > known) sheet.replaceSync([...rules].join("\n"));
};

/** Marks on lines, which follow the text until their effect replaces them. */
function lineMarks() {
  /** @type {import("@codemirror/state").StateEffectType<import("@codemirror/view").DecorationSet>} */
  const replace = StateEffect.define();
  const field = StateField.define({
    create: () => Decoration.none,
    update: (lines, change) => change.effects.find((effect) => effect.is(replace))?.value ?? lines.map(change.changes),
    provide: (marks) => EditorView.decorations.from(marks),
  });
  return { replace, field };
}
const [pointedLines, glossedLines] = [lineMarks(), lineMarks()];

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--syntax-key)" },
  { tag: tags.keyword, color: "var(--syntax-key)", fontWeight: "600" },
  { tag: tags.number, color: "var(--warning)" },
  { tag: tags.string, color: "var(--syntax-string)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: [tags.separator, tags.punctuation, tags.meta], color: "var(--muted)" },
  { tag: [tags.labelName, tags.typeName], color: "var(--warning)" },
]);

const RHAI_KEYWORDS =
  /^(fn|let|const|if|else|for|in|while|loop|return|throw|try|catch|switch|break|continue|true|false)$/;
const rhai = StreamLanguage.define({
  name: "rhai",
  token(stream) {
    if (stream.match(/\/\/.*/)) return "comment";
    if (stream.match(/"(\\.|[^"\\])*"?|`[^`]*`?/)) return "string";
    if (stream.match(/\d[\d._]*/)) return "number";
    if (stream.match(/\w+/))
      return RHAI_KEYWORDS.test(stream.current()) ? "keyword" : stream.peek() === "(" ? "propertyName" : null;
    stream.next();
    return null;
  },
});

/** @param {EditorView} view @param {number} number */
const lineOf = ({ state: { doc } }, number) => doc.line(Math.min(Math.max(number, 1), doc.lines));

/** @param {EditorView} view @param {LineEdit[]} edits */
function applyEdits(view, edits) {
  const changes = edits.map(([line, text]) => {
    const { from, to } = lineOf(view, line);
    return text === undefined ? { from, to: Math.min(to + 1, view.state.doc.length) } : { from, to, insert: text };
  });
  view.dispatch({ changes, userEvent: "input.fix" });
}

/** Left to Chromium, typing over highlighted text makes inline styles, which the policy refuses. @param {InputEvent} event @param {EditorView} view */
function replaceSelection({ inputType, data }, view) {
  if (inputType !== "insertText" || data === null || view.state.selection.main.empty) return false;
  view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
  return true;
}

/** @param {EditorView} view @param {number} first @param {number} last */
function markLines(view, first, last) {
  const count = first > 0 ? Math.max(Math.min(last, view.state.doc.lines) - first + 1, 0) : 0;
  const starts = Array.from({ length: count }, (_, index) => lineOf(view, first + index).from);
  view.dispatch({
    effects: pointedLines.replace.of(
      Decoration.set(starts.map((at) => Decoration.line({ class: "pointed" }).range(at))),
    ),
  });
  // Only the editor may scroll, and not a page that embeds it.
  if (count > 0) requestAnimationFrame(() => view.scrollDOM.scrollTo(0, (first - 2) * view.defaultLineHeight));
}

/** @param {EditorView} view @param {Gloss[]} glosses */
function showGlosses(view, glosses) {
  const marks = glosses.map(([line, translation]) => {
    const { from, text } = lineOf(view, line);
    const gloss = text.slice(0, text.indexOf("//") + "// ".length) + translation;
    return Decoration.line({ attributes: { "data-gloss": gloss } }).range(from);
  });
  view.dispatch({ effects: glossedLines.replace.of(Decoration.set(marks)) });
}

/** @param {EditorView} view @param {string} fixLabel @param {Finding} finding @returns {import("@codemirror/lint").Diagnostic} */
function toDiagnostic(view, fixLabel, { line, severity, advice, message, fix }) {
  const { from, to, text } = lineOf(view, line);
  const actions = fix.length > 0 ? [{ name: fixLabel, apply: () => applyEdits(view, fix) }] : [];
  const start = from + (severity === "error" ? 0 : text.length - text.trimStart().length);
  return { from: start, to, severity, message: advice, source: message, actions };
}

/** @param {HTMLElement} parent @param {Hooks} hooks */
export function createEditor(parent, hooks) {
  /** Each tab of each piece of work keeps its own undo history. @type {Map<string, EditorState>} */
  const states = new Map();
  let open = { key: "", name: "" };
  /** @type {Finding[]} */
  let findings = [];
  let isShowing = false;
  let pointed = "";

  /** @type {import("@codemirror/autocomplete").CompletionSource} */
  const complete = (context) => {
    const word = context.matchBefore(/[\w/]*/);
    if (!word || (word.from === word.to && !context.explicit)) return null;
    const options = hooks.suggest(context.state.sliceDoc(0, word.from), context.state.sliceDoc(word.to));
    return { from: word.from, options, validFor: /^[\w/]*$/ };
  };
  const apply = () => (hooks.apply(), true);
  // Someone who only passes through with Tab must not change the file, or be held here.
  let isEditing = false;
  /** @type {import("@codemirror/view").KeyBinding} */
  const indentWhileEditing = {
    key: "Tab",
    run: (view) => isEditing && indentMore(view),
    shift: (view) => isEditing && indentLess(view),
  };
  const followEditing = EditorView.domEventObservers({
    mousedown: () => void (isEditing = true),
    beforeinput: () => void (isEditing = true),
    keydown: ({ key }) => void (isEditing ||= !["Tab", "Shift", "Escape"].includes(key)),
    blur: () => void (isEditing = false),
  });
  const extensions = [
    followEditing,
    [
      lineNumbers(),
      lintGutter(),
      history(),
      highlightActiveLine(),
      highlightSpecialChars({ addSpecialChars: /\u00a0/ }),
    ],
    syntaxHighlighting(colours),
    keymap.of([{ key: "Mod-Enter", run: apply }, { key: "Tab", run: acceptCompletion }, indentWhileEditing]),
    keymap.of([...defaultKeymap, ...historyKeymap]),
    [pointedLines.field, glossedLines.field],
    EditorView.domEventHandlers({ beforeinput: replaceSelection }),
    EditorView.contentAttributes.of(() => ({ "aria-label": hooks.words().file, tabindex: "0" })),
    EditorView.updateListener.of(({ docChanged, view }) => {
      if (docChanged && !isShowing) hooks.edit(open.name, view.state.doc.toString());
    }),
  ];
  const forYaml = [yaml(), autocompletion({ override: [complete], icons: false })];
  const view = new EditorView({ parent, extensions: [extensions, forYaml] });

  return {
    /** @param {OpenFile} file */
    show({ work, name, text, findings: found, glosses, pointed: [first, last] = [0, 0] }) {
      const key = `${work} ${name}`;
      isShowing = true;
      if (key !== open.key) {
        states.set(open.key, view.state);
        const language = name.endsWith(".rhai") ? [rhai, EditorView.lineWrapping] : forYaml;
        view.setState(states.get(key) ?? EditorState.create({ doc: text, extensions: [extensions, language] }));
      }
      if (!view.state.doc.eq(view.state.toText(text))) {
        view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
      }
      [open, findings, isShowing] = [{ key, name }, found, false];
      view.dispatch(setDiagnostics(view.state, found.map(toDiagnostic.bind(null, view, hooks.words().fix))));
      showGlosses(view, glosses);
      if (pointed !== (pointed = `${key} ${first} ${last}`)) markLines(view, first, last);
    },
    text: () => view.state.doc.toString(),
    /** @param {number} number */
    goToLine(number) {
      view.dispatch({ selection: { anchor: lineOf(view, number).to }, scrollIntoView: true });
      view.focus();
      isEditing = true;
    },
    /** @param {number} index */
    applyFix: (index) => applyEdits(view, findings[index]?.fix ?? []),
  };
}
