// What `tools/build/finish.js` writes into the scripts.

/** For the page: the bytes of each file of the release, uncompressed, by its name. */
declare const ASSET_SIZES: Record<string, number>;

/** For the service worker: the release's folder, and the `integrity` of each file in it. */
declare const RELEASE: string;
declare const ASSET_DIGESTS: Record<string, string>;
