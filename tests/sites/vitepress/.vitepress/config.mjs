export default {
  base: "/some/where/",
  head: [
    ["script", { type: "module", src: "/some/where/kubestep/embed.js" }],
    ["link", { rel: "icon", href: "data:," }],
  ],
  vue: { template: { compilerOptions: { isCustomElement: (tag) => tag === "kube-step" } } },
};
