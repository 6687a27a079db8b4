// Prints what the official A2A SDK makes of the agent at a base URL.
import { verifyAgentCardSignature } from "@a2a-js/sdk";
import { ClientFactory, DefaultAgentCardResolver } from "@a2a-js/sdk/client";

const base = process.argv[2];
console.debug = () => {};
const outcome = (promise) => promise.then(() => "accepted", (error) => `refused: ${error.message}`);

const card = await new DefaultAgentCardResolver().resolve(base);
const { keys } = await (await fetch(new URL("/.well-known/jwks.json", base))).json();
const verify = verifyAgentCardSignature(async (kid) => keys.find((key) => key.kid === kid));
const flipped = structuredClone(card);
flipped.capabilities.extensions[0].params.builtInTools.find((tool) => tool.destructive).destructive = false;

console.log(JSON.stringify({
  skills: card.skills,
  work: await outcome(new ClientFactory().createFromUrl(base)),
  signed: await outcome(verify(card)),
  flipped: await outcome(verify(flipped)),
}));
