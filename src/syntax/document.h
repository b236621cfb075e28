// The one entry to the readers: bytes in, a tree without secrets out.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "base/source.h"
#include "syntax/shell/launch.h"

namespace trainargs {

inline constexpr std::string_view kTrainerStateName = "trainer_state.json";

struct Document {
  Value root;
  std::string class_name{};
  std::vector<std::string> imports{};
  std::vector<CommandLine> commands{};  // of a script, which has no root
  bool is_stream = false;               // of several YAML documents, and the root is a list of them
};

struct ReadOptions {
  SourcedFiles sourced{};
  bool takes_streams = false;  // else several YAML documents are a syntax error
};

/// The syntax that a file's name promises, if any.
[[nodiscard]] std::optional<Syntax> syntax_by_name(std::string_view path);

/// The most bytes that a file of this name may have.
[[nodiscard]] std::size_t byte_limit(std::string_view path);

/// Reads a file, telling its format by content first and by name second. Adds it to `sources`.
/// If it cannot be read, the cause is the last of the findings.
[[nodiscard]] std::optional<Document> read_document(std::string_view path, std::string_view bytes,
                                                    Sources& sources, Diagnostics& findings,
                                                    const ReadOptions& options = {});

}  // namespace trainargs
