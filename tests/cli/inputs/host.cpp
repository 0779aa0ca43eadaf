// Usage: host MACHINE [COMMAND...]. Draws the machine, or records the command on it.
#include <archsim/machine.h>
#include <archsim/output.h>
#include <archsim/record.h>

int main(int argc, char **argv)
{
    archsim_error err;
    archsim_machine *machine = nullptr;
    archsim_status status = archsim_machine_load(argv[1], &machine, &err);
    if (status == ARCHSIM_OK && argc == 2) {
        archsim_report report{};
        report.kind = ARCHSIM_REPORT_MACHINE;
        report.machine = machine;
        status = archsim_report_write(&report, ARCHSIM_FORMAT_SVG, stdout, &err);
    } else if (status == ARCHSIM_OK) {
        archsim_record_options options{};
        options.command = argv + 2;
        options.machine = machine;
        archsim_recording *recording = nullptr;
        status = archsim_record_program(&options, &recording, &err);
        archsim_recording_destroy(recording);
    }
    if (status != ARCHSIM_OK)
        fprintf(stderr, "%s\n", err.message);
    archsim_machine_destroy(machine);
    return status != ARCHSIM_OK;
}
