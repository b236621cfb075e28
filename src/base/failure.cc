#include "base/failure.h"

#include <utility>

#include "base/limits.h"
#include "base/text.h"

namespace trainargs {

ReadFailure::ReadFailure(Rule rule, std::string message, std::string help, const Span& span)
    : finding_{rule, Severity::error, {}, span, std::move(message), std::move(help)} {}

void fail_truncated(std::string_view where) {
  throw ReadFailure(Rule::truncated_file, concat("the file is cut short: ", where),
                    "copy or download it again");
}

void fail_corrupt(std::string_view what) {
  throw ReadFailure(Rule::corrupt_file, concat("the file is corrupt: ", what),
                    "copy or download it again");
}

void fail_weights(std::string_view evidence) {
  throw ReadFailure(Rule::model_weights,
                    concat("this file holds model weights, not training arguments: ", evidence),
                    "a training_args.bin is a few kilobytes, and lies beside the weights");
}

Diagnostic unread_file(Diagnostic cause) {
  cause.rule = Rule::unread_file;
  cause.severity = Severity::warning;
  cause.message = concat("this file was not read: ", cause.message);
  return cause;
}

void fail_several_documents(std::string_view syntax, const Span& second) {
  throw ReadFailure({.rule = Rule::syntax_error,
                     .span = second,
                     .message = concat("the file holds several ", syntax, " documents"),
                     .help = "a config is a single document",
                     .several_documents = true});
}

void fail_limit(std::string_view what, std::size_t limit, const Span& span) {
  const std::string amount = limit % limits::kMiB == 0
                                 ? concat(std::to_string(limit / limits::kMiB), " MiB")
                                 : std::to_string(limit);
  throw ReadFailure(Rule::limit_exceeded, concat(what, " is over the limit of ", amount),
                    "real training arguments are far below it", span);
}

void ExpansionBudget::fail(const Span& span) const {
  if (values_ > limits::kExpandedValues)
    fail_limit("the expanded number of values", limits::kExpandedValues, span);
  fail_limit("the expanded size of the text", limits::kExpandedTextBytes, span);
}

void require_depth(std::size_t depth, const Span& span) {
  if (depth > limits::kDepth) fail_limit("the depth of nesting", limits::kDepth, span);
}

}  // namespace trainargs
