$(BUILD)/reference.a: $(call objects_of,$(call sources_in,reference))
	rm -f $@ && $(AR) rcs $@ $^

# The model's loops over lanes are written to be vectorised, which -O2 alone does not attempt.
$(BUILD)/reference/model/%.o: CFLAGS += -O3 -fno-math-errno -fno-trapping-math
