/* Opens and closes Vulkan; given an argument, with a mistake that only the validation layers notice. */
#include <vulkan/vulkan.h>

int main(int argc, char **argv) {
    (void)argv;
    VkApplicationInfo application = {
        .sType = argc > 1 ? VK_STRUCTURE_TYPE_SUBMIT_INFO : VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .apiVersion = VK_API_VERSION_1_1,
    };
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    VkInstance instance;
    if (vkCreateInstance(&info, NULL, &instance) == VK_SUCCESS)
        vkDestroyInstance(instance, NULL);
    return 0;
}
