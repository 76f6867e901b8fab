// The published JSON Schema, judged by a real validator.

import { readFileSync } from "node:fs";

import { expect, test } from "@playwright/test";
import Ajv from "ajv";
import { parse } from "smol-toml";

import { DIST } from "./support/host.js";
import { shippedScenarios } from "./support/scenarios.js";

const ajv = new Ajv({ allowUnionTypes: true });

test.beforeAll(() =>
  ajv.removeSchema("scenario").addSchema(JSON.parse(readFileSync(`${DIST}/schema.json`, "utf8")), "scenario"),
);

function mistakesIn(toml) {
  return ajv.validate("scenario", parse(toml)) ? "" : ajv.errorsText();
}

test("the schema accepts every scenario that ships", () => {
  const refused = shippedScenarios().map(({ name, text }) => mistakesIn(text) && `${name}: ${mistakesIn(text)}`);
  expect(refused.filter(Boolean)).toEqual([]);
});

test("the schema refuses an unknown key, an unknown value and a bare number", () => {
  expect(mistakesIn('pubilsh = "outbox"')).toContain("additional properties");
  expect(mistakesIn('publish = "outbx"')).toContain("allowed values");
  expect(mistakesIn('[[order]]\nat = "30"')).toContain("order/0/at");
});
