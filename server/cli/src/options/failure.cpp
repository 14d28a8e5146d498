#include "options/failure.hpp"

#include <system_error>

#include "console/log.hpp"
#include "file/status.hpp"
#include "process/interrupt.hpp"
#include "reprise/error.hpp"
#include "reprise/io_error.hpp"

namespace reprise::cli {
namespace {

Exit report_failure(const std::exception& error, Exit code) {
  report_error(error.what(), {{"exit_code", static_cast<int>(code)}});
  return code;
}

}  // namespace

Exit reporting_failure(const std::function<Exit()>& command) {
  try {
    return command();
  } catch (const InputError& error) {
    return report_failure(error, Exit::usage);
  } catch (const ReplayError& error) {
    return report_failure(error, static_cast<Exit>(exit_code_of(error.status)));
  } catch (const IoError& error) {
    return report_failure(error, Exit::io_failed);
  } catch (const std::system_error& error) {
    return report_failure(error, Exit::io_failed);
  } catch (const Interrupted& error) {
    return report_failure(error, Exit::interrupted);
  } catch (const std::exception& error) {
    return report_failure(error, Exit::bug);
  }
}

}  // namespace reprise::cli
