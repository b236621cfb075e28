#include "cli/commands.h"
#include "report/explain.h"

namespace trainargs {

ExitCode run_explain(const Arguments& arguments, Console& console) {
  if (arguments.paths.size() > 1) throw UsageError("explain takes one name");
  if (arguments.paths.empty()) {
    console.out.say(join(explainable_names(), "\n") + "\n");
    return kSuccess;
  }
  const std::string& name = arguments.paths[0];
  const std::string text = explain(name);
  if (text.empty()) {
    const std::vector<std::string_view> names = explainable_names();
    const std::string_view meant = nearest(name, names);
    throw UsageError(concat("`", name, "` is no rule, field, FSDP key or DeepSpeed key",
                            meant.empty() ? "; `trainargs explain` lists them"
                                          : concat("; did you mean `", meant, "`?")));
  }
  console.out.say(text);
  return kSuccess;
}

}  // namespace trainargs
