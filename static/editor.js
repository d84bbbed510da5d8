// The YAML editor: CodeMirror, with the page's findings, fixes and completions.

import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/**
 * @typedef {{ line: number, text?: string }} LineEdit Without a text, the line is deleted.
 * @typedef {{ line: number, severity: "error" | "warning" | "hint", advice: string, message: string, fix: LineEdit[] }} Finding
 * @typedef {ReturnType<typeof createEditor>} Editor
 * @typedef {object} Hooks
 * @property {(name: string, text: string) => void} edit
 * @property {(before: string, after: string) => import("@codemirror/autocomplete").Completion[]} suggest
 * @property {() => void} apply
 */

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
  const changes = edits.map(({ line, text }) => {
    const { from, to } = lineOf(view, line);
    return text === undefined ? { from, to: Math.min(to + 1, view.state.doc.length) } : { from, to, insert: text };
  });
  view.dispatch({ changes, userEvent: "input.fix" });
}

/** @param {EditorView} view @param {Finding} finding @returns {import("@codemirror/lint").Diagnostic} */
function toDiagnostic(view, { line, severity, advice, message, fix }) {
  const { from, to, text } = lineOf(view, line);
  const actions = fix.length > 0 ? [{ name: "Fix", apply: () => applyEdits(view, fix) }] : [];
  const start = from + (severity === "error" ? 0 : text.length - text.trimStart().length);
  return { from: start, to, severity, message: advice, source: message, actions };
}

/** @param {HTMLElement} parent @param {Hooks} hooks */
export function createEditor(parent, hooks) {
  /** Each tab keeps its own undo history. @type {Map<string, EditorState>} */
  const states = new Map();
  let openName = "";
  /** @type {Finding[]} */
  let findings = [];
  let isShowing = false;

  /** @type {import("@codemirror/autocomplete").CompletionSource} */
  const complete = (context) => {
    const word = context.matchBefore(/[\w/]*/);
    if (!word || (word.from === word.to && !context.explicit)) return null;
    const options = hooks.suggest(context.state.sliceDoc(0, word.from), context.state.sliceDoc(word.to));
    return { from: word.from, options, validFor: /^[\w/]*$/ };
  };
  const apply = () => (hooks.apply(), true);
  const extensions = [
    [
      lineNumbers(),
      lintGutter(),
      history(),
      highlightActiveLine(),
      highlightSpecialChars({ addSpecialChars: /\u00a0/ }),
    ],
    syntaxHighlighting(colours),
    keymap.of([{ key: "Mod-Enter", run: apply }, { key: "Tab", run: acceptCompletion }, indentWithTab]),
    keymap.of([...defaultKeymap, ...historyKeymap]),
    EditorView.contentAttributes.of({ "aria-label": "File" }),
    EditorView.updateListener.of(({ docChanged, view }) => {
      // Later, because the page answers with findings, and an update must not start inside another.
      if (docChanged && !isShowing) queueMicrotask(() => hooks.edit(openName, view.state.doc.toString()));
    }),
  ];
  const forYaml = [yaml(), autocompletion({ override: [complete], icons: false })];
  const view = new EditorView({ parent, extensions: [extensions, forYaml] });

  return {
    /** @param {string} name @param {string} text @param {Finding[]} found */
    show(name, text, found) {
      isShowing = true;
      if (name !== openName) {
        states.set(openName, view.state);
        const language = name.endsWith(".rhai") ? [rhai, EditorView.lineWrapping] : forYaml;
        view.setState(states.get(name) ?? EditorState.create({ doc: text, extensions: [extensions, language] }));
      }
      if (!view.state.doc.eq(view.state.toText(text))) {
        view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
      }
      [openName, findings, isShowing] = [name, found, false];
      view.dispatch(setDiagnostics(view.state, found.map(toDiagnostic.bind(null, view))));
    },
    /** @param {number} number */
    goToLine(number) {
      view.dispatch({ selection: { anchor: lineOf(view, number).to }, scrollIntoView: true });
      view.focus();
    },
    /** @param {number} index */
    applyFix: (index) => applyEdits(view, findings[index]?.fix ?? []),
  };
}
