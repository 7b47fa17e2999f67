// A Vulkan layer for tests. PLANT=crash or PLANT=hang strikes when a shader module with a word of 0xbad is made, and
// PLANT=modest hides some of the device's features. It declares the few types that it needs, so as to need no headers.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef void *(*Lookup)(void *, const char *);
typedef struct Link { struct Link *next; Lookup instance, device; } Link;
typedef struct Node { uint32_t type; struct Node *next; uint32_t body[]; } Node;
typedef struct { uint32_t type; Node *next; uint32_t function; Link *link; } LayerInfo;
typedef struct { uint32_t type; Node *next; uint32_t flags; size_t size; uint32_t *code; } ShaderInfo;

static Lookup nextOfInstance, nextOfDevice;
static void *instance;
static void (*nextFeatures)(void *, Node *), (*nextProperties)(void *, Node *);

static int planted(const char *name) { return getenv("PLANT") && !strcmp(getenv("PLANT"), name); }

static Link *takeLink(Node *node, uint32_t type) {
  while (node->type != type || ((LayerInfo *)node)->function != 0) node = node->next;
  Link *link = ((LayerInfo *)node)->link;
  ((LayerInfo *)node)->link = link->next;
  return link;
}

static int CreateInstance(Node *info, void *allocator, void **made) {
  nextOfInstance = takeLink(info, 47)->instance;
  int result = ((int (*)(Node *, void *, void **))nextOfInstance(0, "vkCreateInstance"))(info, allocator, made);
  instance = *made;
  nextFeatures = nextOfInstance(instance, "vkGetPhysicalDeviceFeatures2");
  nextProperties = nextOfInstance(instance, "vkGetPhysicalDeviceProperties2");
  return result;
}

static int CreateDevice(void *physical, Node *info, void *allocator, void **made) {
  nextOfDevice = takeLink(info, 48)->device;
  return ((int (*)(void *, Node *, void *, void **))nextOfInstance(instance, "vkCreateDevice"))(physical, info, allocator, made);
}

static int CreateShaderModule(void *device, ShaderInfo *info, void *allocator, void **made) {
  for (size_t at = 0; at < info->size / 4; at++) {
    if (info->code[at] == 0xbad && planted("crash")) abort();
    while (info->code[at] == 0xbad && planted("hang")) pause();
  }
  return ((int (*)(void *, ShaderInfo *, void *, void **))nextOfDevice(device, "vkCreateShaderModule"))(device, info, allocator, made);
}

static void GetPhysicalDeviceFeatures2(void *physical, Node *head) {
  nextFeatures(physical, head);
  for (Node *node = head; node && planted("modest"); node = node->next) {
    // scalarBlockLayout and subgroupBroadcastDynamicId, and then shaderImageFloat32AtomicAdd.
    if (node->type == 51) node->body[31] = node->body[46] = 0;
    if (node->type == 1000260000) node->body[9] = 0;
  }
}

static void GetPhysicalDeviceProperties2(void *physical, Node *head) {
  nextProperties(physical, head);
  // Subgroup operations in every stage, but without quadOperationsInAllStages.
  for (Node *node = head; node && planted("modest"); node = node->next)
    if (node->type == 1000094000) node->body[1] = ~0u, node->body[3] = 0;
}

#define OFFER(function) if (!strcmp(name, "vk" #function)) return function

void *vkGetDeviceProcAddr(void *device, const char *name) {
  OFFER(CreateShaderModule);
  return strcmp(name, "vkGetDeviceProcAddr") ? nextOfDevice(device, name) : vkGetDeviceProcAddr;
}

void *vkGetInstanceProcAddr(void *given, const char *name) {
  OFFER(CreateInstance);
  OFFER(CreateDevice);
  OFFER(GetPhysicalDeviceFeatures2);
  OFFER(GetPhysicalDeviceProperties2);
  return nextOfInstance ? nextOfInstance(given, name) : 0;
}
