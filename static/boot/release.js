// The site's files are in a folder that is named after their content, and a new release takes that folder away.

const FOLDER = /release-\w+(?=\/)/g;

/**
 * Resolves to whether the host's page now names another release. The answer also replaces a cached page, so that a
 * reload gets the new one, in a frame too.
 * @param {string} address Of a file of this release.
 */
export async function hasReleaseGone(address) {
  try {
    const response = await fetch(location.href, { cache: "reload", signal: AbortSignal.timeout(5000) });
    const latest = (await response.text()).match(FOLDER)?.at(0);
    return response.ok && latest !== undefined && !address.includes(`/${latest}/`);
  } catch {
    return false;
  }
}
