#include "rules/rules.h"

namespace trainargs {

void check_encoding(const Sources& sources, Findings& findings) {
  for (std::size_t index = 0; index < sources.size(); ++index) {
    const Source& source = sources[index];
    if (source.syntax != Syntax::json ||
        (source.encoding.unit_size == 1 && !source.encoding.byte_order_mark))
      continue;
    findings
        .add(kAdvice, Rule::file_encoding, {}, span_of(0, 0, static_cast<std::uint8_t>(index)),
             source.encoding.unit_size == 1
                 ? "Python's json module refuses this file's byte order mark"
                 : "the Trainer reads JSON as UTF-8, and this file is not")
        .with_help("save it as UTF-8 without a byte order mark");
  }
}

}  // namespace trainargs
