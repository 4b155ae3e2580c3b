/* Compiles a file through dxilc's C library: compile INPUT OUTPUT [FLAG...] */

#include <dxilc.h>
#include <stdio.h>
#include <stdlib.h>

static void *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    long end = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *bytes = end < 0 ? NULL : malloc((size_t)end + 1);
    rewind(file);
    if (bytes) *size = fread(bytes, 1, (size_t)end, file);
    fclose(file);
    return bytes;
}

static int write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file) return 0;
    size_t written = fwrite(bytes, 1, size, file);
    return fclose(file) == 0 && written == size;
}

int main(int argc, const char **argv) {
    if (argc < 3) {
        fprintf(stderr, "usage: compile INPUT OUTPUT [FLAG...]  (dxilc %s)\n", dxilc_version());
        return 2;
    }
    size_t size = 0;
    void *source = read_file(argv[1], &size);
    if (!source) {
        perror(argv[1]);
        return 1;
    }

    DxilcResult *result = dxilc_compile(argv[1], source, size, argv + 3, (size_t)argc - 3);
    int status = (int)result->status;
    if (result->status != DXILC_STATUS_OK) {
        fprintf(stderr, "%s\n", result->message);
    } else if (!write_file(argv[2], result->output, result->output_size)) {
        perror(argv[2]);
        status = 1;
    }
    dxilc_free(result);
    free(source);
    return status;
}
