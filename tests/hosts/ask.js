// Usage: node ask.js cloudflare|netlify FILE [PATH]...
// Prints, as JSON, the lines of FILE that Cloudflare uses, or where Netlify sends each PATH.
"use strict";
const fs = require("fs"), Module = require("module"), {dirname} = require("path");
const [host, file, ...paths] = process.argv.slice(2), text = fs.readFileSync(file, "utf8");

// Miniflare holds Cloudflare's parser, but does not export it.
function cloudflare() {
  const name = require.resolve("miniflare"), bundle = new Module(name);
  Object.assign(bundle, {filename: name, paths: Module._nodeModulePaths(dirname(name))});
  bundle._compile(fs.readFileSync(name, "utf8") + "\nmodule.exports = parseRedirects;", name);
  return bundle.exports(text).rules.map(rule => rule.lineNumber);
}

async function netlify() {
  const rules = await require("netlify-redirector").parsePlain(text, {});
  const request = {scheme: "https", host: "docs.example.org", query: "",
                   getHeader: () => "", getCookie: () => ""};
  return paths.map(path => rules.match({...request, path})?.to ?? null);
}

Promise.resolve({cloudflare, netlify}[host]()).then(answer => console.log(JSON.stringify(answer)));
