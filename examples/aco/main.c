/* A threaded ant-colony solver for the travelling salesman, whose run time archsim predicts. */
#include <getopt.h>
#include <inttypes.h>
#include <math.h>

#include "colony.h"

static const char usage[] =
    "Usage: aco [FILE.tsp] [OPTION...]\n\n"
    "Searches for a short tour of a TSPLIB problem, or of random cities, and prints JSON.\n\n"
    "  --colonies N, --agents N  Colonies, and threads of each; 4 and 4\n"
    "  --tours N                 Stop after N tours; 100000, unless --seconds is given\n"
    "  --seconds S               Stop after S seconds\n"
    "  --period S                Seconds between exchanges of the best tours; 1\n"
    "  --topology NAME           all-to-all (the default) or ring\n"
    "  --ants N                  Tours of an agent between two updates of the pheromone; 200\n"
    "  --cities N, --seed N      Without a file, N cities from that seed; 194 and 1\n"
    "  --time-blocks[=cpu]       Add the blocks' times to timings.csv; =cpu leaves out waiting\n"
    "  --check[=FILE.tour]       Only print the length of that tour, or of 1..n\n";

typedef struct {
    aco_settings settings;
    int cities;
    double seconds;
    bool checks;
    const char *tour_path;
} request;

void *aco_allocate(int rows, int columns, int item_bytes)
{
    void *items = calloc((size_t)rows * (size_t)columns, (size_t)item_bytes);
    if (!items) {
        fputs("aco: out of memory\n", stderr);
        _Exit(1);
    }
    return items;
}

static _Noreturn void refuse(const char *option, const char *wanted)
{
    fprintf(stderr, "aco: --%s takes %s, not '%s'\n", option, wanted, optarg);
    exit(2);
}

static double amount(const char *option)
{
    char *end;
    double value = strtod(optarg, &end);
    if ((*end && strcmp(end, "s") != 0) || !(value > 0 && value < 1e18))
        refuse(option, "a number above zero");
    return value;
}

static int64_t whole(const char *option, double least, double most)
{
    char *end, wanted[64];
    double value = strtod(optarg, &end);
    snprintf(wanted, sizeof wanted, "a whole number from %.0f to %.0f", least, most);
    if (*end || value != floor(value) || value < least || value > most)
        refuse(option, wanted);
    return (int64_t)value;
}

static void take_option(request *asked, int letter, const char *name)
{
    aco_settings *settings = &asked->settings;
    switch (letter) {
    case 'c':
        settings->colonies = (int)whole(name, 1, 1024);
        break;
    case 'a':
        settings->agents = (int)whole(name, 1, 1024);
        break;
    case 'b':
        settings->ants = (int)whole(name, 1, 1e6);
        break;
    case 't':
        settings->tours = whole(name, 1, 1e15);
        break;
    case 'r':
        settings->seed = (uint64_t)whole(name, 0, 1e12);
        break;
    case 'n':
        asked->cities = (int)whole(name, 3, TSP_MOST_CITIES);
        break;
    case 's':
        asked->seconds = amount(name);
        break;
    case 'p':
        settings->period_s = amount(name);
        break;
    case 'o':
        if (!(settings->ring = strcmp(optarg, "ring") == 0) && strcmp(optarg, "all-to-all") != 0)
            refuse(name, "all-to-all or ring");
        break;
    case 'T':
        if (optarg && strcmp(optarg, "cpu") != 0)
            refuse(name, "cpu or nothing");
        settings->time_blocks = true;
        aco_block_clock = optarg ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
        break;
    case 'k':
        asked->checks = true;
        asked->tour_path = optarg;
        break;
    default:
        fputs(usage, letter == 'h' ? stdout : stderr);
        exit(letter == 'h' ? 0 : 2);
    }
}

static request parse(int argc, char **argv)
{
    static const struct option options[] = {{"colonies", required_argument, NULL, 'c'},
                                            {"agents", required_argument, NULL, 'a'},
                                            {"ants", required_argument, NULL, 'b'},
                                            {"tours", required_argument, NULL, 't'},
                                            {"seed", required_argument, NULL, 'r'},
                                            {"cities", required_argument, NULL, 'n'},
                                            {"seconds", required_argument, NULL, 's'},
                                            {"period", required_argument, NULL, 'p'},
                                            {"topology", required_argument, NULL, 'o'},
                                            {"time-blocks", optional_argument, NULL, 'T'},
                                            {"check", optional_argument, NULL, 'k'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    request asked = {
        .settings = {.colonies = 4, .agents = 4, .ants = 200, .period_s = 1, .seed = 1},
        .cities = 194};
    for (int letter, index = 0; (letter = getopt_long(argc, argv, "h", options, &index)) != -1;)
        take_option(&asked, letter, options[index].name);
    if (argc > optind + 1)
        take_option(&asked, '?', "");
    if (asked.settings.tours == 0)
        asked.settings.tours = asked.seconds > 0 ? INT64_MAX : 100000;
    return asked;
}

static bool check(const tsp_problem *problem, const char *tour_path, int *tour, tsp_fault *fault)
{
    for (int i = 0; i < problem->cities; i++)
        tour[i] = i;
    if (tour_path && !tsp_read_tour(tour_path, problem->cities, tour, fault))
        return false;
    printf("{\"cities\": %d, \"edge_weight_type\": \"%s%s%s\", \"length\": %" PRId64 "}\n",
           problem->cities, problem->weight_type, *problem->weight_format ? " " : "",
           problem->weight_format, tsp_length(problem, tour));
    return true;
}

static void solve(const tsp_problem *problem, const aco_settings *settings, double start_s,
                  clock_t start_cpu, int *tour)
{
    aco_outcome outcome = aco_search(problem, settings, tour);
    printf("{\"cities\": %d, \"tours\": %" PRId64 ", \"exchanges\": %" PRId64
           ", \"seconds\": %.6f, "
           "\"cpu_seconds\": %.6f, \"length\": %" PRId64 ",\n \"tour\": [",
           problem->cities, outcome.tours, outcome.exchanges, aco_now_s() - start_s,
           (double)(clock() - start_cpu) / CLOCKS_PER_SEC, outcome.best_length);
    for (int i = 0; i < problem->cities; i++)
        printf("%s%d", i ? ", " : "", tour[i] + 1);
    puts("]}");
}

static int report(const tsp_fault *fault)
{
    fprintf(stderr, "%s\n", fault->message);
    return 1;
}

int main(int argc, char **argv)
{
    request asked = parse(argc, argv);
    double start_s = aco_now_s();
    clock_t start_cpu = clock();
    asked.settings.deadline_s = asked.seconds > 0 ? start_s + asked.seconds : INFINITY;

    archsim_timer timer = archsim_timer_start("read", 0);
    tsp_problem problem;
    tsp_fault fault;
    if (!(optind < argc ? tsp_read(argv[optind], &problem, &fault)
                        : tsp_generate(asked.cities, asked.settings.seed, &problem, &fault)))
        return report(&fault);
    timer.count = (long long)problem.cities * problem.cities;
    if (asked.settings.time_blocks)
        archsim_timer_stop(timer);

    int *tour = aco_allocate(1, problem.cities, sizeof *tour);
    int status = 0;
    if (!asked.checks)
        solve(&problem, &asked.settings, start_s, start_cpu, tour);
    else if (!check(&problem, asked.tour_path, tour, &fault))
        status = report(&fault);
    free(tour);
    free(problem.distances);
    return status;
}
