#include "report/shown_run.h"

#include "base/utf8.h"

namespace trainargs {
namespace {

void append_flat(std::string& out, const std::string& key, const Value& value) {
  if (!value.mapping() || (!value.truthy() && !key.empty())) {
    out += concat(printable(key), ": ", json_line(value), "\n");
    return;
  }
  for (const Entry& entry : *value.mapping()) append_flat(out, dotted(key, entry.key), entry.value);
}

}  // namespace

std::string shown_run_text(const ShownRun& run, Format format) {
  if (format == Format::json) return json_document(run.settings);
  std::string out;
  if (!run.class_name.empty()) out += concat("# class: ", printable(run.class_name), "\n");
  if (!run.releases.empty()) out += concat("# release: ", describe(run.releases), "\n");
  if (!run.script.empty()) out += concat("# command: ", printable(run.script), "\n");
  if (run.size.batch) {
    out += concat("# effective batch size: ", describe(*run.size.batch), "\n");
  } else if (run.size.devices) {
    out += concat("# devices: ", std::to_string(*run.size.devices), "\n");
  }
  append_flat(out, "", run.settings);
  return out;
}

}  // namespace trainargs
