// The conformance suite imports fs.globSync, which came with Node.js 22, for a command that the tests do not use.
import { register } from "node:module";

const stand_in = "data:text/javascript,export * from 'node:fs'; export const globSync = undefined;";
const hook = `export const resolve = (name, context, next) =>
  next(name === "fs" && context.parentURL.includes("/conformance/") ? ${JSON.stringify(stand_in)} : name, context);`;
register(`data:text/javascript,${encodeURIComponent(hook)}`);
