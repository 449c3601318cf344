#include "files.h"

#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "arguments.h"

__attribute__((format(printf, 1, 0))) static FileText read_file(const char *path_format, va_list parts)
{
    char path[PATH_MAX];
    vsnprintf(path, sizeof path, path_format, parts);
    FileText content = {""};
    FILE *file = fopen(path, "re");
    if (!file)
        return content;
    size_t size = fread(content.text, 1, sizeof content.text - 1, file);
    fclose(file);
    if (size > 0 && content.text[size - 1] == '\n')
        content.text[size - 1] = '\0';
    return content;
}

FileText file_text(const char *path, ...)
{
    va_list parts;
    va_start(parts, path);
    FileText content = read_file(path, parts);
    va_end(parts);
    return content;
}

int64_t file_number(const char *path, ...)
{
    va_list parts;
    va_start(parts, path);
    FileText content = read_file(path, parts);
    va_end(parts);
    return isdigit((unsigned char)content.text[0]) ? strtoll(content.text, NULL, 10) : -1;
}

bool file_exists(const char *path, ...)
{
    char whole[PATH_MAX];
    va_list parts;
    va_start(parts, path);
    vsnprintf(whole, sizeof whole, path, parts);
    va_end(parts);
    return access(whole, F_OK) == 0;
}

const char *text_after(const FileText *file, const char *key)
{
    const char *found = strstr(file->text, key);
    if (!found)
        return "";
    found += strlen(key);
    return found + strspn(found, " \t");
}

cpu_set_t cpus_from_text(const char *text)
{
    unsigned numbers[CPU_SETSIZE];
    size_t count = arguments_list(text, CPU_SETSIZE - 1, numbers, COUNT(numbers));
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    for (size_t i = 0; i < count; i++)
        CPU_SET(numbers[i], &cpus);
    return cpus;
}

FileText cpus_as_text(const cpu_set_t *cpus)
{
    FileText list = {""};
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        bool continues = cpu > 0 && CPU_ISSET(cpu - 1, cpus);
        if (!CPU_ISSET(cpu, cpus) || (continues && CPU_ISSET(cpu + 1, cpus)))
            continue;
        size_t used = strlen(list.text);
        const char *comma = used > 0 ? "," : "";
        snprintf(list.text + used, sizeof list.text - used, "%s%d", continues ? "-" : comma, cpu);
    }
    return list;
}
