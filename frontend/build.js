// Generates the API's types, and bundles the pages into the Python package. With --check, it only fails if either is
// out of date.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { generateTypes } from "./types.js";

function keep(path, text) {
  if (!process.argv.includes("--check")) writeFileSync(path, text);
  else if (readFileSync(path, "utf8") !== text) throw new Error(`${path} is out of date. Run: npm run build`);
}

keep("src/schema.ts", await generateTypes());

const { outputFiles, metafile } = buildSync({
  entryPoints: [
    { in: "src/main.tsx", out: "app" },
    { in: "src/styles/index.css", out: "app" },
  ],
  outdir: "../src/rebut/server/pages/static",
  bundle: true,
  minify: true,
  metafile: true,
  write: false,
});

const packages = new Set(Object.keys(metafile.inputs).flatMap((path) => path.match(/(?<=node_modules\/)[^/]+/) ?? []));

// A bundled package that is not pinned would change the bundle whenever it has a release.
const { devDependencies, overrides } = JSON.parse(readFileSync("package.json", "utf8"));
const loose = [...packages].filter((name) => !(name in devDependencies || name in overrides));
if (loose.length) throw new Error(`Pin ${loose.join(", ")} under "overrides" in package.json.`);

const licences = [...packages].sort().map((name) => {
  const file = readdirSync(`node_modules/${name}`).find((entry) => /^LICEN[CS]E/.test(entry));
  return `${name}:\n${readFileSync(`node_modules/${name}/${file}`, "utf8").replaceAll("\r", "")}`;
});

for (const { path, text } of outputFiles)
  keep(
    path,
    path.endsWith(".js") ? `/* Built from frontend/. It includes:\n\n${licences.join("\n")}*/\n${text}` : text,
  );
