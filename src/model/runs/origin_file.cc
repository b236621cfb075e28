#include "model/runs/origin_file.h"

#include "base/failure.h"
#include "base/limits.h"
#include "base/text.h"
#include "syntax/document.h"

namespace trainargs {

std::optional<Origin> read_origin_of(FileSystem& files, const std::string& output,
                                     Diagnostics& findings) {
  const std::string path = origin_path_for(output);
  const std::optional<std::string> bytes =
      path.empty() ? std::nullopt : files.read_start(path, limits::kTextBytes);
  if (!bytes) return std::nullopt;
  Sources sources;
  Diagnostics faults;
  try {
    if (const std::optional<Document> document = read_document(path, *bytes, sources, faults))
      return parse_origin(document->root);
  } catch (const ReadFailure& failure) {
    faults.all().push_back(failure.finding());
  }
  const Diagnostic& cause = faults.all().back();
  const std::size_t line = Locator(sources[0].text).locate(cause.span.begin).line;
  findings
      .warning(Rule::invalid_origin, {}, {},
               concat(path, ":", std::to_string(line),
                      " cannot be used, so the class and the "
                      "release are not known: ",
                      cause.message))
      .with_help("`trainargs migrate --force` on the pickle writes it again");
  return std::nullopt;
}

}  // namespace trainargs
