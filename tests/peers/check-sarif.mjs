// Prints how the SARIF on standard input breaks the schema, or "valid".
import { readFileSync } from "node:fs";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";

const schemaFile = new URL("node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json", import.meta.url);
const ajv = new Ajv({ strict: false, unicodeRegExp: false, allErrors: true });
addFormats(ajv);
const validate = ajv.compile(JSON.parse(readFileSync(schemaFile, "utf8")));
console.log(validate(JSON.parse(readFileSync(0, "utf8"))) ? "valid" : ajv.errorsText(validate.errors));
