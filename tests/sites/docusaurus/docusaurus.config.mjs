export default {
  title: "Docs",
  url: "https://example.com",
  baseUrl: "/some/where/",
  trailingSlash: true,
  scripts: [{ src: "/some/where/kubestep/embed.js", type: "module" }],
  headTags: [{ tagName: "link", attributes: { rel: "icon", href: "data:," } }],
  presets: [["classic", { docs: { routeBasePath: "/" }, blog: false }]],
};
