RECOMPILER_OBJECTS := $(call objects_of,$(call sources_in,recompiler))

$(BUILD)/recompiler.a: $(RECOMPILER_OBJECTS)
	rm -f $@ && $(AR) rcs $@ $^
