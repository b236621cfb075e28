#include "rules/weigh.h"

#include <algorithm>

#include "rules/grader.h"
#include "rules/placeholders.h"
#include "rules/subject.h"

namespace trainargs {
namespace {

/// What the Python around a call says against a link; empty if nothing.
std::string_view doubt_in_code(const Code& code, RunLink link) {
  constexpr std::string_view kPatched = "Unsloth replaces this class, and may take it";
  if (link == RunLink::arguments_class && code.is_patched) return kPatched;
  if (link != RunLink::settings) return {};
  if (code.guard != python::Guard::none) return kMayBeCaught;
  if (!code.may_take_more) return {};
  return code.is_patched ? kPatched : "the project's class may change what it is given";
}

/// One for each guess that the finding rests on. A doubt may have no words.
std::vector<std::string> doubts_of(const Finding& finding, const Circumstances& around) {
  const Prediction& prediction = finding.prediction;
  std::vector<std::string> doubts;
  const auto add = [&](std::string_view doubt) {
    if (std::ranges::count(doubts, doubt) == 0) doubts.emplace_back(doubt);
  };
  const auto consider = [&](const Evidence& evidence) {
    if (evidence.confidence == Confidence::guessed) add(evidence.doubt);
  };
  if (!prediction.doubt.empty()) add(prediction.doubt);
  if (around.sources && is_at_placeholder(finding, *around.sources))
    add("if it is a placeholder, fill it in before the run");
  // A note stays a note, so it is not worth a search of the project.
  if (!around.config || (prediction.effect == Effect::note && finding.fix.empty())) return doubts;
  const Config& config = *around.config;
  for (std::size_t index = 0; index < kRunLinkCount; ++index) {
    const auto link = static_cast<RunLink>(index);
    if (!prediction.rests_on(link)) continue;
    const std::string_view in_code = config.code ? doubt_in_code(*config.code, link) : "";
    if (in_code.empty()) {
      consider(config.chain[link]);
    } else {
      add(in_code);
    }
  }
  if (prediction.rests_on_key) consider(config.chain.of_key(finding.key));
  return doubts;
}

/// Other files of a Hydra project may name the key.
bool changes_shared_key(const Finding& finding, const Config* config) {
  return config && config->is_composed && std::ranges::any_of(finding.fix, [](const Edit& edit) {
           return edit.kind != Edit::Kind::replace;
         });
}

}  // namespace

Diagnostic weigh(Finding finding, const Circumstances& around) {
  const std::vector<std::string> doubts = doubts_of(finding, around);
  Claim claim = finding.claim();
  claim.is_guessed = !doubts.empty();
  if (const ReleaseSet left =
          around.allowed ? claim.possible & (*around.allowed)[claim.library] : ReleaseSet();
      !left.empty()) {
    claim.possible = left;
  }
  const bool is_safe =
      finding.fix_is_safe && !claim.is_guessed && !changes_shared_key(finding, around.config);
  const bool is_of_call = !finding.span.known && around.config && around.config->code;
  Diagnostic graded{.rule = finding.rule,
                    .severity = grade(claim),
                    .key = std::move(finding.key),
                    .span = is_of_call ? around.config->code->span : finding.span,
                    .message = std::move(finding.message),
                    .help = std::move(finding.help),
                    .related = std::move(finding.related),
                    .fix = std::move(finding.fix),
                    .fix_is_safe = is_safe,
                    .claim = claim};
  for (const std::string& doubt : doubts) {
    if (!doubt.empty()) graded.with_more_help(doubt);
  }
  return graded;
}

Diagnostics weigh(const Findings& findings, const Circumstances& around) {
  Diagnostics graded;
  for (const Finding& finding : findings.all()) graded.all().push_back(weigh(finding, around));
  return graded;
}

}  // namespace trainargs
