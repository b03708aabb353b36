// Runs queries against GitHub's published schema. Each line of input has the data that
// support/github.py describes, and a request; each line of output is the answer.
"use strict";
const fs = require("fs"), readline = require("readline");
const {buildClientSchema, graphqlSync} = require("graphql");

const file = require.resolve.paths("graphql").map(
  folder => folder + "/@octokit/graphql-schema/schema.json").find(fs.existsSync);
const published = JSON.parse(fs.readFileSync(file, "utf8"));
const schema = buildClientSchema(published.data ?? published);

function fieldResolver(node, {followRenames, ...given}, context, {fieldName}) {
  const names = Object.keys(given).sort();
  const value = names.length ? node[fieldName][names.map(name => given[name]).join("/")]
                             : node[fieldName];
  if (value === undefined)
    throw new Error(`Could not resolve ${fieldName}`);
  return value;
}

readline.createInterface({input: process.stdin}).on("line", line => {
  const [rootValue, {query, variables}] = JSON.parse(line);
  console.log(JSON.stringify(
    graphqlSync({schema, source: query, variableValues: variables, rootValue, fieldResolver})));
});
