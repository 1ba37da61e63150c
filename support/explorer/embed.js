// Writes the files of page/ into a header, so that users of the explorer need no build step.
// With --check, it fails if that header is out of date.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { extname } from "node:path";

const folder = new URL("page/", import.meta.url);
const header = new URL("../../include/tessera/explorer/detail/page_files.hpp", import.meta.url);
const mediaTypes = new Map([
  [".html", "text/html"],
  [".css", "text/css"],
  [".js", "text/javascript"],
]);

const entries = readdirSync(folder)
  .sort()
  .filter((name) => mediaTypes.has(extname(name)))
  .map((name) => {
    const path = name === "index.html" ? "/" : `/page/${name}`;
    const text = readFileSync(new URL(name, folder), "utf8");
    return `{"${path}", "${mediaTypes.get(extname(name))}; charset=utf-8", R"page(${text})page"},`;
  });

const text = `// The explorer's page. Do not edit this: run \`npm run embed\` in support/explorer.
#pragma once

#include <string_view>

namespace tessera::detail::exploring {

struct page_file {
    std::string_view path;
    const char* media_type;
    std::string_view text;
};

// clang-format off
inline constexpr page_file page_files[] = {
${entries.join("\n")}
};
// clang-format on

} // namespace tessera::detail::exploring
`;

if (!process.argv.includes("--check")) writeFileSync(header, text);
else if (readFileSync(header, "utf8") !== text) {
  console.error("page_files.hpp is out of date. Run `npm run embed` in support/explorer.");
  process.exitCode = 1;
}
