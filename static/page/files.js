// Files in and out, and the clipboard.

/** More than any file that can be opened, in any encoding, so that a larger one is refused by name. */
const MOST_BYTES_READ = 64 * 1024 * 1024 + 8;
/** @type {Record<string, string>} */
const TYPES = { json: "application/json", svg: "image/svg+xml" };

/** @typedef {(name: string, bytes: Uint8Array) => void} Receiver */

/** @param {FileList | null} files @param {Receiver} receive */
async function readFiles(files, receive) {
  for (const file of Array.from(files ?? [])) {
    receive(file.name, new Uint8Array(await file.slice(0, MOST_BYTES_READ).arrayBuffer()));
  }
}

/** @param {boolean} multiple @param {Receiver} receive */
export function chooseFiles(multiple, receive) {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple });
  input.addEventListener("change", () => readFiles(input.files, receive));
  input.click();
}

/** @param {Receiver} receive */
export function receiveDroppedFiles(receive) {
  /** @param {DragEvent} event */
  const take = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    // The editor would paste the file into the open one.
    event.stopPropagation();
    if (event.type === "drop") void readFiles(event.dataTransfer.files, receive);
  };
  addEventListener("dragover", take, true);
  addEventListener("drop", take, true);
}

/** @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: TYPES[name.split(".").at(-1) ?? ""] ?? "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Resolves to whether the browser allowed it. @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
