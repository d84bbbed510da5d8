// What the terminal needs of a real browser: jq's module, and files from a server of the test's own.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after } from "node:test";
import { onPage } from "./support.js";

/** @type {import("node:http").IncomingMessage[]} */
const requests = [];
const server = createServer((request, response) => {
  requests.push(request);
  if (request.url !== "/closed.yaml") response.setHeader("Access-Control-Allow-Origin", "*");
  if (request.url === "/absent.yaml") response.statusCode = 404;
  const manifest = "\ufeffapiVersion: v1\r\nkind: ConfigMap\r\nmetadata:\r\n  name: fetched\r\n";
  response.end(request.url === "/huge.yaml" ? "#".repeat(9 << 20) : manifest);
}).listen(0, "127.0.0.1");
await once(server, "listening");
after(() => server.close().closeAllConnections());
const origin = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;

onPage("a typed address is fetched once, and a failure names its cause", async (user) => {
  const { page, ready, type, sees, saved, exec, problems } = user;
  await ready();
  for (const [name, words] of [
    ["absent", "404 Not Found"],
    ["closed", "CORS"],
    ["huge", "8 MiB"],
    ["good", "configmap/fetched created"],
  ]) {
    await type(`kubectl apply -f ${origin}/${name}.yaml`);
    await sees(".terminal", words);
  }
  await saved("name: fetched");
  await page.reload();
  assert.equal(await exec("kubectl get configmap fetched -o name"), "configmap/fetched\n");
  assert.deepEqual(
    requests.map(({ headers }) => headers.referer),
    Array(4).fill(undefined),
  );
  const others = problems.splice(0).filter((it) => !it.includes(origin) && !it.startsWith("Failed to load resource"));
  assert.deepEqual(others, []);
});

onPage("jq comes on first use, and works again after a filter has met its limit", async ({ exec }) => {
  const name = "kubectl get deployment web -o json | jq -r .metadata.name";
  assert.equal(await exec(name), "web\n");
  for (const filter of ["def f: 1 + f; f", "repeat(empty)", 'reduce range(99) as $n ("x"; . + .)']) {
    assert.match(await exec(`jq -n '${filter}'`), /kubestep's limit/);
    assert.equal(await exec(name), "web\n");
  }
});

onPage("a loop that never ends leaves the page alive, and Ctrl-C stops it", async ({ page, ready, type, sees }) => {
  await ready();
  for (const [index, line] of ["while true; do sleep 1; done", "A=$(sim wait 300d; yes > /dev/null)"].entries()) {
    await type(line);
    await page.locator(".prompt .busy").waitFor();
    await page.locator("#prompt").press("Control+c");
    await type(`echo status-${index}-$?`);
    await sees(".terminal", `status-${index}-130`);
  }
});
