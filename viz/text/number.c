#include "viz/text/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/array.h"

/* Whether 15 digits are enough. Integers under 2^53 and powers of ten up to 1e22 are exact, so
 * their quotient is rounded just as a reader rounds the decimal. This spares a second printf. */
static bool has_few_digits(double value)
{
    double size = fabs(value), scale = 1;
    if (size >= 1e15)
        return false;
    while (size * scale < 1e14 && scale < 1e22)
        scale *= 10;
    return round(size * scale) / scale == size;
}

char *archsim_put_digits(char *text, uint64_t number, int least)
{
    int count = 1;
    for (uint64_t rest = number / 10; rest > 0 || count < least; rest /= 10)
        count++;
    for (int i = count; i > 0; number /= 10)
        text[--i] = (char)('0' + number % 10);
    text[count] = '\0';
    return text + count;
}

archsim_quantity_text archsim_exact_text(double value)
{
    archsim_quantity_text out;
    if (value >= 0 && value < 1e15 && value == floor(value)) {
        archsim_put_digits(out.text, (uint64_t)value, 1);
        return out;
    }
    snprintf(out.text, sizeof out.text, "%.*g", has_few_digits(value) ? 15 : 17, value);
    return out;
}

archsim_quantity_text archsim_share_text(double share)
{
    archsim_quantity_text out;
    double percent = 100 * share;
    if (fabs(percent) < 1e-12) /* rounding noise */
        snprintf(out.text, sizeof out.text, "0%%");
    else if (percent > 0 && percent < 0.001)
        snprintf(out.text, sizeof out.text, "<0.001%%");
    else if (fabs(percent) < 0.095 || fabs(percent) >= 1e9)
        snprintf(out.text, sizeof out.text, "%.1g%%", percent);
    else
        snprintf(out.text, sizeof out.text, "%.1f%%", percent);
    return out;
}

archsim_time_unit archsim_clock_unit(double seconds)
{
    static const archsim_time_unit units[] = {{"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}};
    size_t at = 0;
    while (at < 3 && seconds < units[at].seconds * (1 - 1e-9))
        at++;
    return units[at];
}

archsim_quantity_text archsim_moment_text(double seconds, double resolution_s)
{
    archsim_quantity_text out = {"0"};
    if (seconds == 0)
        return out;
    archsim_time_unit unit = archsim_clock_unit(seconds);
    double value = seconds / unit.seconds;
    double digits = floor(log10(value) + 1e-9) - floor(log10(resolution_s / unit.seconds) + 1e-9);
    int whole_digits = value < 1 ? 1 : (int)fmin(log10(value), 20) + 1;
    int precision = (int)fmin(fmax(digits + 1, whole_digits), 15);
    snprintf(out.text, sizeof out.text, "%.*g %s", precision, value, unit.name);
    return out;
}

archsim_quantity_text archsim_elapsed_text(double seconds, double resolution_s)
{
    static const archsim_time_unit units[] = {{"d", 86400}, {"h", 3600}, {"min", 60}};
    if (seconds < 1000 && resolution_s < 60)
        return archsim_moment_text(seconds, resolution_s);
    double grain_s = pow(10, floor(log10(fmin(resolution_s, 1)) + 1e-9));
    for (size_t i = 3; i-- > 0;)
        grain_s = resolution_s >= units[i].seconds ? units[i].seconds : grain_s;
    double rest_s = round(seconds / grain_s) * grain_s;
    char text[3 * 32 + 32] = " 0";
    int length = 0;
    for (size_t i = 0; i < 3; i++) {
        double count = floor((rest_s + grain_s / 2) / units[i].seconds);
        rest_s -= count * units[i].seconds;
        if (count > 0)
            length += snprintf(text + length, 32, " %.9g %s", count, units[i].name);
    }
    if (rest_s > grain_s / 2)
        snprintf(text + length, 32, " %.9g s", round(rest_s / grain_s) * grain_s);
    archsim_quantity_text out;
    snprintf(out.text, sizeof out.text, "%.*s", (int)sizeof out.text - 1, text + 1);
    return out;
}

archsim_quantity_text archsim_walltime_text(double seconds)
{
    archsim_quantity_text out;
    double whole = ceil(seconds);
    snprintf(out.text, sizeof out.text, "%02.0f:%02.0f:%02.0f", floor(whole / 3600),
             floor(fmod(whole, 3600) / 60), fmod(whole, 60));
    return out;
}

archsim_quantity_text archsim_prefixed_text(double value, const char *unit)
{
    static const char *const prefixes[] = {"p", "n", "u", "m", "", "k", "M", "G", "T", "P", "E"};
    size_t prefix = 4;
    for (; value >= 999.95 && unit[0] != 's' && prefix + 1 < ARCHSIM_COUNT(prefixes); prefix++)
        value /= 1e3;
    for (; value > 0 && value < 0.99995 && unit[0] == 's' && prefix > 0; prefix--)
        value *= 1e3;
    archsim_quantity_text out;
    snprintf(out.text, sizeof out.text, "%.4g %s%s", value, prefixes[prefix], unit);
    return out;
}
