// The API's schema as TypeScript types.
import { execFileSync } from "node:child_process";
import { compile } from "json-schema-to-typescript";

const PYTHON = process.platform === "win32" ? "../.venv/Scripts/python" : "../.venv/bin/python";
const NOISE =
  /^ \*\n \* This interface was referenced.*\n.*\n|^\/\*\*\n \* This interface was referenced.*\n.*\n \*\/\n/gm;

const mapValues = (object) => Object.fromEntries(Object.entries(object).map(([name, value]) => [name, plain(value)]));

/** A schema in the older dialect that the generator reads, without the titles that it would make into types. */
function plain({ title, default: _, $ref, prefixItems, ...schema }) {
  if ($ref) return { $ref: $ref.replace("components/schemas", "definitions") };
  for (const key of ["anyOf", "oneOf"]) if (schema[key]) return { ...schema, [key]: schema[key].map(plain) };
  if (schema.type === "array") return { ...schema, items: prefixItems?.map(plain) ?? plain(schema.items) };
  if (schema.properties) {
    // A reply has every field, even those with a default. Only requests forbid other fields.
    const required = schema.additionalProperties === false ? schema.required : Object.keys(schema.properties);
    return { ...schema, required, properties: mapValues(schema.properties), additionalProperties: false };
  }
  if (schema.additionalProperties instanceof Object)
    return { ...schema, additionalProperties: plain(schema.additionalProperties) };
  return schema.type ? schema : { ...schema, tsType: "unknown" };
}

export async function generateTypes() {
  const printed = execFileSync(PYTHON, ["-m", "rebut.server.openapi"], { encoding: "utf8", maxBuffer: 1e8 });
  const definitions = mapValues(JSON.parse(printed).components.schemas);
  const types = await compile({ type: "object", additionalProperties: false, definitions }, "Api", {
    bannerComment: "// Generated from the API's schema by `npm run build`. Do not edit it.",
    unreachableDefinitions: true,
    style: { printWidth: 120, bracketSpacing: true },
    maxItems: -1,
  });
  return types.replace(NOISE, "");
}
