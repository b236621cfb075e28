#include "engine/check.h"

namespace trainargs {

CheckReport check_store(const Store& store, const CheckRequest& request) {
  Rounds rounds(store, request);
  if (request.fixing != Fixing::none) rounds.fix();
  if (request.fixing == Fixing::write) rounds.write();
  return rounds.report();
}

CheckReport check_words(FileSystem& files, const std::vector<std::string>& words,
                        const CheckRequest& request) {
  Examiner examiner(files, request.target, request.rules);
  examiner.require_settings("");
  Opened file = examiner.open_words(words);
  Diagnostics findings = examiner.examine(file);
  examiner.leave_out_ignored(findings, file.input.sources);
  for (Diagnostic& finding : findings.all()) finding.fix.clear();  // there is no file to edit
  std::vector<CheckedFile> checked;
  checked.push_back(conclude(std::move(file), std::move(findings)));
  return finish(files, examiner, std::move(checked));
}

}  // namespace trainargs
