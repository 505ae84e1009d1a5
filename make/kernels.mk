KERNELS := histogram matrix_product prefix_sum reduction
CLANG ?= clang
# Loops stay loops, which is what a recompiler finds hard.
GPU_COMPILE = $(CLANG) -target amdgcn-amd-amdhsa -mcpu=gfx1030 -mcumode -nogpulib -ffreestanding -I. -O2 \
	-fno-unroll-loops -ffp-contract=off -fno-verbose-asm -S

$(BUILD)/cases/kernels/%.json: cases/kernels/%.c $(BUILD)/cases/kernels/%.o $(BUILD)/cases/kernels/host.o \
		$(BUILD)/wavecheck
	$(GPU_COMPILE) $< -o $@.32.s
	$(GPU_COMPILE) -mwavefrontsize64 $< -o $@.64.s
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) -ljansson -lm -pthread -o $@.host
	$@.host $* $@.32.s $@.64.s >$@
	$(BUILD)/wavecheck assemble $@

.PHONY: kernels
kernels: $(KERNELS:%=$(BUILD)/cases/kernels/%.json) ## Make cases/kernels/ anew from its C sources, with clang
	cp $^ cases/kernels/
