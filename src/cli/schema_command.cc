#include "base/json_text.h"
#include "catalog/schema.h"
#include "cli/commands.h"

namespace trainargs {

ExitCode run_schema(const Arguments& arguments, Console& console) {
  const std::string_view kind =
      arguments.paths.empty() ? kSchemaKinds[0] : std::string_view(arguments.paths[0]);
  if (arguments.paths.size() > 1 || !among(kSchemaKinds, kind)) {
    throw UsageError(concat("schema takes one of ", join(kSchemaKinds, ", ")));
  }
  console.out.say(json_document(schema_document(kind, arguments.migrate.to)));
  return kSuccess;
}

}  // namespace trainargs
