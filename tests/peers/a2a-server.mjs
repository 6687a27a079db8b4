// Serves a card file with the official A2A SDK's express handler: a2a-server.mjs FILE PORT
import { readFileSync } from "node:fs";
import { agentCardHandler } from "@a2a-js/sdk/server/express";
import express from "express";

const card = JSON.parse(readFileSync(process.argv[2], "utf8"));
express()
  .use("/.well-known/agent-card.json", agentCardHandler({ agentCardProvider: async () => card }))
  .listen(Number(process.argv[3]), "127.0.0.1");
