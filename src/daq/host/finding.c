#include "finding.h"

#include <stdarg.h>
#include <stdio.h>

#include "files.h"

Finding finding(Verdict verdict, const char *format, ...)
{
    Finding found = {.verdict = verdict};
    va_list parts;
    va_start(parts, format);
    vsnprintf(found.text, sizeof found.text, format, parts);
    va_end(parts);
    return found;
}

Finding with_command(Finding found, const char *format, ...)
{
    va_list parts;
    va_start(parts, format);
    vsnprintf(found.command, sizeof found.command, format, parts);
    va_end(parts);
    return found;
}

Finding with_boot_parameters(Finding found, const char *root, const char *parameters)
{
    if (file_exists("%s/usr/sbin/grubby", root))
        return with_command(found, "sudo grubby --update-kernel=ALL --args='%s'  # then reboot", parameters);
    return with_command(found,
                        "echo 'GRUB_CMDLINE_LINUX=\"$GRUB_CMDLINE_LINUX %s\"' | sudo tee -a /etc/default/grub"
                        " && sudo update-grub  # then reboot",
                        parameters);
}
