#include "harness/backend/amd_code_object.h"

#include "harness/support/memory.h"
#include "recompiler/isa/isa.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const amd_chip chips[] = {
    {"gfx1013", 0x42, true, WC_GFX1013},  {"gfx1030", 0x36, false, WC_GFX1030},
    {"gfx1031", 0x37, false, WC_GFX1030}, {"gfx1032", 0x38, false, WC_GFX1030},
    {"gfx1033", 0x39, false, WC_GFX1030}, {"gfx1034", 0x3e, false, WC_GFX1030},
    {"gfx1035", 0x3d, false, WC_GFX1030}, {"gfx1036", 0x45, false, WC_GFX1030},
};

const amd_chip *amd_find_chip(const char *name) {
    for (size_t i = 0; i < COUNT_OF(chips); i++)
        if (strcmp(chips[i].name, name) == 0)
            return &chips[i];
    return NULL;
}

/* ---- The kernel descriptor ---- */

typedef struct kernel_descriptor {
    uint32_t lds_bytes, scratch_bytes, argument_bytes, reserved0;
    int64_t entry_offset;
    uint32_t reserved1[5];
    uint32_t rsrc3, rsrc1, rsrc2;
    uint16_t properties, reserved2[3];
} kernel_descriptor;

enum {
    RSRC1_FLOAT_MODE_SHIFT = 12,
    RSRC1_DX10_CLAMP = 1 << 21,
    RSRC1_IEEE = 1 << 23,
    RSRC1_FP16_OVFL = 1 << 26,
    RSRC1_MEMORY_ORDERED = 1 << 30,
    RSRC2_USER_SGPRS_SHIFT = 1,
    RSRC2_GROUP_ID_XYZ = 7 << 7,
    RSRC2_THREAD_ID_XYZ = 2 << 11,
    PROPERTY_PRIVATE_SEGMENT_BUFFER = 1 << 0,
    PROPERTY_WAVE32 = 1 << 10,
};

/* WGP mode stays off: the waves of a workgroup then share one L0 cache, and see each other's stores. */
static kernel_descriptor describe(const wc_guest *guest, int64_t entry_offset) {
    uint32_t vgprs_per_block = guest->wave_size == 32 ? 8 : 4;
    return (kernel_descriptor){
        .lds_bytes = guest->lds_bytes,
        .entry_offset = entry_offset,
        .rsrc1 = (guest->vgpr_count - 1) / vgprs_per_block | (guest->mode & 0xff) << RSRC1_FLOAT_MODE_SHIFT |
                 (guest->mode & WC_MODE_DX10_CLAMP ? RSRC1_DX10_CLAMP : 0) |
                 (guest->mode & WC_MODE_IEEE ? RSRC1_IEEE : 0) |
                 (guest->mode & WC_MODE_FP16_OVFL ? RSRC1_FP16_OVFL : 0) | RSRC1_MEMORY_ORDERED,
        .rsrc2 = AMD_GROUP_ID_SGPR << RSRC2_USER_SGPRS_SHIFT | RSRC2_GROUP_ID_XYZ | RSRC2_THREAD_ID_XYZ,
        .properties = PROPERTY_PRIVATE_SEGMENT_BUFFER | (guest->wave_size == 32 ? PROPERTY_WAVE32 : 0),
    };
}

/* ---- The metadata, in MessagePack ---- */

enum { PACK_MAP = 0x80, PACK_ARRAY = 0x90, PACK_TEXT = 0xd9, PACK_U32 = 0xce };

static void pack_text(FILE *out, const char *text) {
    fprintf(out, "%c%c%s", PACK_TEXT, (int)strlen(text), text);
}

static void pack_number(FILE *out, uint32_t number) {
    fputc(PACK_U32, out);
    fwrite(&(uint32_t){htobe32(number)}, sizeof number, 1, out);
}

static void pack_kernel(FILE *out, const wc_guest *guest) {
    const struct {
        const char *key;
        uint32_t value;
    } numbers[] = {
        {".group_segment_fixed_size", guest->lds_bytes},
        {".kernarg_segment_align", 4},
        {".kernarg_segment_size", 0},
        {".max_flat_workgroup_size", guest->threads[0] * guest->threads[1] * guest->threads[2]},
        {".private_segment_fixed_size", 0},
        {".sgpr_count", SGPR_COUNT},
        {".vgpr_count", guest->vgpr_count},
        {".wavefront_size", guest->wave_size},
    };
    const int count = COUNT_OF(numbers);
    fputc(PACK_MAP + count + 2, out);
    pack_text(out, ".name");
    pack_text(out, AMD_KERNEL_NAME);
    pack_text(out, ".symbol");
    pack_text(out, AMD_KERNEL_NAME ".kd");
    for (int i = 0; i < count; i++) {
        pack_text(out, numbers[i].key);
        pack_number(out, numbers[i].value);
    }
}

static uint32_t pack_metadata(char *bytes, size_t size, const amd_chip *chip, const wc_guest *guest) {
    char target[64];
    snprintf(target, sizeof target, "amdgcn-amd-amdhsa--%s", chip->name);
    FILE *out = must_have(fmemopen(bytes, size, "w"));
    fputc(PACK_MAP + 3, out);
    pack_text(out, "amdhsa.kernels");
    fputc(PACK_ARRAY + 1, out);
    pack_kernel(out, guest);
    pack_text(out, "amdhsa.target");
    pack_text(out, target);
    pack_text(out, "amdhsa.version");
    fputc(PACK_ARRAY + 2, out);
    pack_number(out, 1);
    pack_number(out, 1);
    uint32_t length = (uint32_t)ftell(out);
    fclose(out);
    return length;
}

/* ---- The ELF file ---- */

enum {
    OSABI_AMDGPU_HSA = 64,
    ABI_CODE_OBJECT_V4 = 2,
    FLAG_ANY_XNACK = 0x100,
    NOTE_AMDGPU_METADATA = 32,
    PAGE_BYTES = 4096,
    PREFETCH_BYTES = 256, /* the chip fetches this far past the last instruction */
};
#define S_CODE_END 0xbf9f0000u

enum { NOTE = 1, DYNSYM, HASH, DYNSTR, RODATA, DYNAMIC, SYMTAB, STRTAB, TEXT, SECTION_COUNT };
enum { SYMBOL_COUNT = 3 };

/* The whole file. An address in it is the same as the offset. */
typedef struct image {
    Elf64_Ehdr header;
    Elf64_Phdr segments[4];
    Elf64_Shdr sections[SECTION_COUNT];
    struct {
        Elf64_Nhdr header;
        char name[8];
        char metadata[512];
    } note;
    Elf64_Sym dynsym[SYMBOL_COUNT], symtab[SYMBOL_COUNT];
    uint32_t hash[3 + SYMBOL_COUNT];
    Elf64_Dyn dynamic[6];
    char dynstr[32], strtab[128];
    _Alignas(64) kernel_descriptor descriptor;
    _Alignas(PAGE_BYTES) uint32_t text[];
} image;

#define AT(member) offsetof(image, member)
#define EXTENT(member) AT(member), sizeof((image *)0)->member

static uint32_t add_name(char *table, const char *name) {
    char *end = table;
    do
        end += strlen(end) + 1;
    while (*end);
    memcpy(end, name, strlen(name) + 1);
    return (uint32_t)(end - table);
}

static void add_symbols(Elf64_Sym symbols[SYMBOL_COUNT], char *names, size_t code_bytes) {
    symbols[1] = (Elf64_Sym){add_name(names, AMD_KERNEL_NAME),
                             ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                             STV_PROTECTED,
                             TEXT,
                             AT(text),
                             code_bytes};
    symbols[2] = (Elf64_Sym){add_name(names, AMD_KERNEL_NAME ".kd"), ELF64_ST_INFO(STB_GLOBAL, STT_OBJECT),
                             STV_PROTECTED, RODATA, EXTENT(descriptor)};
}

static void add_dynamic_tables(image *file) {
    const uint32_t one_bucket[] = {1, SYMBOL_COUNT, 2, 0, 0, 1};
    const Elf64_Dyn dynamic[] = {
        {DT_SYMTAB, {AT(dynsym)}}, {DT_SYMENT, {sizeof(Elf64_Sym)}},
        {DT_STRTAB, {AT(dynstr)}}, {DT_STRSZ, {sizeof file->dynstr}},
        {DT_HASH, {AT(hash)}},
    };
    memcpy(file->hash, one_bucket, sizeof one_bucket);
    memcpy(file->dynamic, dynamic, sizeof dynamic);
}

static void add_sections(image *file, size_t note_bytes, size_t text_bytes) {
    const struct {
        const char *name;
        uint32_t type, flags;
        size_t offset, size;
        uint32_t alignment, link, entry_bytes;
    } sections[SECTION_COUNT] = {
        [NOTE] = {".note", SHT_NOTE, SHF_ALLOC, AT(note), note_bytes, 4, 0, 0},
        [DYNSYM] = {".dynsym", SHT_DYNSYM, SHF_ALLOC, EXTENT(dynsym), 8, DYNSTR, sizeof(Elf64_Sym)},
        [HASH] = {".hash", SHT_HASH, SHF_ALLOC, EXTENT(hash), 4, DYNSYM, sizeof(uint32_t)},
        [DYNSTR] = {".dynstr", SHT_STRTAB, SHF_ALLOC, EXTENT(dynstr), 1, 0, 0},
        [RODATA] = {".rodata", SHT_PROGBITS, SHF_ALLOC, EXTENT(descriptor), 64, 0, 0},
        [DYNAMIC] = {".dynamic", SHT_DYNAMIC, SHF_ALLOC, EXTENT(dynamic), 8, DYNSTR, sizeof(Elf64_Dyn)},
        [SYMTAB] = {".symtab", SHT_SYMTAB, 0, EXTENT(symtab), 8, STRTAB, sizeof(Elf64_Sym)},
        [STRTAB] = {".strtab", SHT_STRTAB, 0, EXTENT(strtab), 1, 0, 0},
        [TEXT] = {".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, AT(text), text_bytes, 256, 0, 0},
    };
    for (int i = NOTE; i < SECTION_COUNT; i++)
        file->sections[i] = (Elf64_Shdr){
            .sh_name = add_name(file->strtab, sections[i].name),
            .sh_type = sections[i].type,
            .sh_flags = sections[i].flags,
            .sh_addr = sections[i].flags & SHF_ALLOC ? sections[i].offset : 0,
            .sh_offset = sections[i].offset,
            .sh_size = sections[i].size,
            .sh_link = sections[i].link,
            .sh_info = i == DYNSYM || i == SYMTAB, /* the first global symbol */
            .sh_addralign = sections[i].alignment,
            .sh_entsize = sections[i].entry_bytes,
        };
}

static Elf64_Phdr segment(uint32_t type, uint32_t flags, size_t offset, size_t size, size_t alignment) {
    return (Elf64_Phdr){type, flags, offset, offset, offset, size, size, alignment};
}

static Elf64_Ehdr file_header(const amd_chip *chip) {
    return (Elf64_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT, OSABI_AMDGPU_HSA,
                    ABI_CODE_OBJECT_V4},
        .e_type = ET_DYN,
        .e_machine = EM_AMDGPU,
        .e_version = EV_CURRENT,
        .e_phoff = AT(segments),
        .e_shoff = AT(sections),
        .e_flags = chip->elf_machine | (chip->has_xnack ? FLAG_ANY_XNACK : 0),
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_phentsize = sizeof(Elf64_Phdr),
        .e_phnum = sizeof((image *)0)->segments / sizeof(Elf64_Phdr),
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = SECTION_COUNT,
        .e_shstrndx = STRTAB,
    };
}

void *amd_code_object(const amd_chip *chip, const wc_guest *guest, size_t *size) {
    size_t code_bytes = guest->code_words * sizeof(uint32_t), text_bytes = code_bytes + PREFETCH_BYTES;
    *size = AT(text) + text_bytes;
    size_t padded = (*size + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    image *file = must_have(aligned_alloc(PAGE_BYTES, padded));
    memset(file, 0, padded);

    memcpy(file->text, guest->code, code_bytes);
    for (size_t i = guest->code_words; i < text_bytes / sizeof(uint32_t); i++)
        file->text[i] = S_CODE_END;
    file->descriptor = describe(guest, AT(text) - AT(descriptor));

    uint32_t metadata_bytes = pack_metadata(file->note.metadata, sizeof file->note.metadata, chip, guest);
    size_t note_bytes = AT(note.metadata) - AT(note) + (metadata_bytes + 3UL) / 4 * 4;
    file->note.header = (Elf64_Nhdr){sizeof "AMDGPU", metadata_bytes, NOTE_AMDGPU_METADATA};
    memcpy(file->note.name, "AMDGPU", sizeof "AMDGPU");

    add_symbols(file->dynsym, file->dynstr, code_bytes);
    add_symbols(file->symtab, file->strtab, code_bytes);
    add_dynamic_tables(file);
    add_sections(file, note_bytes, text_bytes);
    file->segments[0] = segment(PT_LOAD, PF_R, 0, AT(descriptor) + sizeof file->descriptor, PAGE_BYTES);
    file->segments[1] = segment(PT_LOAD, PF_R | PF_X, AT(text), text_bytes, PAGE_BYTES);
    file->segments[2] = segment(PT_DYNAMIC, PF_R, EXTENT(dynamic), 8);
    file->segments[3] = segment(PT_NOTE, PF_R, AT(note), note_bytes, 4);
    file->header = file_header(chip);
    return file;
}
