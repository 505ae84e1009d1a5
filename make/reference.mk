$(BUILD)/reference.a: $(call objects_of,$(call sources_in,reference))
	rm -f $@ && $(AR) rcs $@ $^
