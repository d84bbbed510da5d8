// Tabs tell each other which slot they have open by holding a Web Lock. Over plain HTTP there are none, and each tab
// seems to be alone: `autosave.js` then keeps their work apart when it sees that a slot has changed.

/** @typedef {"writer" | "reader"} Role */

/** @type {{ name: string, leave: () => void } | undefined} */
let held;

/** @param {string} slot @param {Role} role */
const lockName = (slot, role) => (role === "writer" ? `kubestep.${slot}` : `kubestep.${slot}.reader`);

/** Says which slot this tab has open, in the place of the last one. @param {{ slot: string, role: Role } | undefined} open */
export function announce(open) {
  const name = open && lockName(open.slot, open.role);
  if (name === held?.name) return;
  held?.leave();
  held = undefined;
  if (!name) return;
  const left = new Promise((resolve) => (held = { name, leave: () => resolve(undefined) }));
  navigator.locks?.request(name, { mode: "shared" }, () => left).catch(console.warn);
}

/** @param {string} slot @param {Role} role */
export async function hasOtherTab(slot, role) {
  const name = lockName(slot, role);
  const locks = await navigator.locks?.query().catch(() => undefined);
  const holders = locks?.held?.filter((lock) => lock.name === name).length ?? 0;
  return holders > (held?.name === name ? 1 : 0);
}
