/* Times the C library, with the command line of the other drivers: INPUT OUTPUT SECONDS */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <dxilc.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void require(int holds, const char *message) {
    if (!holds) {
        fprintf(stderr, "%s\n", message);
        exit(1);
    }
}

int main(int argc, char **argv) {
    require(argc == 4, "usage: c-api INPUT OUTPUT SECONDS");
    FILE *input = fopen(argv[1], "rb");
    require(input && fseek(input, 0, SEEK_END) == 0, "cannot open the input");
    size_t size = (size_t)ftell(input);
    rewind(input);
    char *source = malloc(size);
    require(source && fread(source, 1, size, input) == size, "cannot read the input");

    DxilcResult *result = dxilc_compile(argv[1], source, size, NULL, 0);
    require(result->status == DXILC_STATUS_OK, result->message);
    FILE *output = fopen(argv[2], "wb");
    require(output && fwrite(result->output, result->output_size, 1, output) && !fclose(output),
            "cannot write the output");
    dxilc_free(result);

    double best = INFINITY, end = now() + atof(argv[3]);
    for (double start; (start = now()) < end;) {
        dxilc_free(dxilc_compile(argv[1], source, size, NULL, 0));
        best = fmin(best, now() - start);
    }
    printf("%.9f\n", best);
    return 0;
}
