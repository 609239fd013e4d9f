//go:build cgo && (linux || darwin)

#define _GNU_SOURCE
#include <pthread.h>
#include <unistd.h>

#include "_cgo_export.h"

static void *run(void *handle) {
	threadlifeRun((uintptr_t)handle);
	return NULL;
}

int threadlife_create(size_t stack_size, uintptr_t handle) {
	pthread_attr_t attr;
	int err = pthread_attr_init(&attr);
	if (err != 0) {
		return err;
	}
	pthread_attr_setdetachstate(&attr, PTHREAD_CREATE_DETACHED);
	if (stack_size != 0) {
		// macOS takes only whole pages.
		size_t page = (size_t)sysconf(_SC_PAGESIZE);
		err = pthread_attr_setstacksize(&attr, (stack_size + page - 1) / page * page);
	}
	if (err == 0) {
		pthread_t thread;
		err = pthread_create(&thread, &attr, run, (void *)handle);
	}
	pthread_attr_destroy(&attr);
	return err;
}

size_t threadlife_stack_size(void) {
#ifdef __APPLE__
	return pthread_get_stacksize_np(pthread_self());
#else
	pthread_attr_t attr;
	size_t size = 0;
	if (pthread_getattr_np(pthread_self(), &attr) == 0) {
		pthread_attr_getstacksize(&attr, &size);
		pthread_attr_destroy(&attr);
	}
	return size;
#endif
}
