/* What Java cannot do for itself. Native.java says what each function is for. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <jni.h>
#include <jvmti.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

static JavaVM *vm;
static jvmtiEnv *jvmti;
static jmethodID run;
static __thread jobject current_body;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *loader, void *reserved) {
    JNIEnv *env;
    vm = loader;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6) != JNI_OK) return JNI_ERR;
    run = (*env)->GetMethodID(env, (*env)->FindClass(env, "java/lang/Runnable"), "run", "()V");
    return JNI_VERSION_1_6;
}

struct job {
    JavaVMAttachArgs args;
    jobject body;
    jboolean daemon, attached;
};

static void *attach_run_detach(void *arg) {
    struct job *job = arg;
    JNIEnv *env;
    current_body = job->body;
    jint status = job->daemon ? (*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&env, &job->args)
                              : (*vm)->AttachCurrentThread(vm, (void **)&env, &job->args);
    job->attached = status == JNI_OK;
    if (job->attached) {
        /* An exception stays pending, and the detach gives it to the thread's handler. */
        (*env)->CallVoidMethod(env, job->body, run);
        (*vm)->DetachCurrentThread(vm);
    }
    return NULL;
}

JNIEXPORT jboolean JNICALL Java_Native_attach(JNIEnv *env, jclass c, jobject group, jstring name,
                                              jboolean daemon, jobject body) {
    const char *chars = (*env)->GetStringUTFChars(env, name, NULL);
    struct job job = {{JNI_VERSION_1_6, (char *)chars, (*env)->NewGlobalRef(env, group)},
                      (*env)->NewGlobalRef(env, body), daemon, JNI_FALSE};
    pthread_t thread;
    if (pthread_create(&thread, NULL, attach_run_detach, &job) != 0)
        (*env)->FatalError(env, "no pthread could be created");
    pthread_join(thread, NULL);
    (*env)->DeleteGlobalRef(env, job.args.group);
    (*env)->DeleteGlobalRef(env, job.body);
    (*env)->ReleaseStringUTFChars(env, name, chars);
    return job.attached;
}

JNIEXPORT jobject JNICALL Java_Native_body(JNIEnv *env, jclass c) {
    return (*env)->NewLocalRef(env, current_body);
}

static void open_jvmti(void) {
    if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK) jvmti = NULL;
}

JNIEXPORT jobjectArray JNICALL Java_Native_allThreads(JNIEnv *env, jclass c) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    jint count = 0;
    jthread *threads = NULL;
    pthread_once(&once, open_jvmti);
    jclass thread = (*env)->FindClass(env, "java/lang/Thread");
    if (!jvmti) {
        jmethodID list = (*env)->GetStaticMethodID(env, thread, "getThreads", "()[Ljava/lang/Thread;");
        return (*env)->CallStaticObjectMethod(env, thread, list);
    }
    (*jvmti)->GetAllThreads(jvmti, &count, &threads);
    jobjectArray all = (*env)->NewObjectArray(env, count, thread, NULL);
    for (jint i = 0; i < count; i++) (*env)->SetObjectArrayElement(env, all, i, threads[i]);
    if (threads) (*jvmti)->Deallocate(jvmti, (unsigned char *)threads);
    return all;
}

static const struct JNIInvokeInterface_ *invoke;

static jint JNICALL destroy_as_daemon(JavaVM *vm) {
    JNIEnv *env;
    invoke->AttachCurrentThreadAsDaemon(vm, (void **)&env, NULL);
    return invoke->DestroyJavaVM(vm);
}

JNIEXPORT void JNICALL Java_Native_destroyAsDaemon(JNIEnv *env, jclass c) {
    static struct JNIInvokeInterface_ wrapped;
    invoke = *vm;
    wrapped = *invoke;
    wrapped.DestroyJavaVM = destroy_as_daemon;
    *vm = &wrapped;
}

JNIEXPORT void JNICALL Java_Native_nap(JNIEnv *env, jclass c) { usleep(100); }

JNIEXPORT void JNICALL Java_Native_relax(JNIEnv *env, jobject self) { sched_yield(); }

/* HotSpot exports a table of its fields for debuggers, and the offsets of the table's columns. */
static uint64_t exported(const char *name) {
    uint64_t *value = dlsym(RTLD_DEFAULT, name);
    return value ? *value : 0;
}

JNIEXPORT jint JNICALL Java_Native_nonDaemonCount(JNIEnv *env, jclass c) {
    char **table = dlsym(RTLD_DEFAULT, "gHotSpotVMStructs");
    uint64_t name = exported("gHotSpotVMStructEntryFieldNameOffset"),
             address = exported("gHotSpotVMStructEntryAddressOffset"),
             stride = exported("gHotSpotVMStructEntryArrayStride");
    for (char *row = table ? *table : NULL; row && *(char **)(row + name); row += stride)
        if (strcmp(*(char **)(row + name), "_number_of_non_daemon_threads") == 0)
            return **(volatile int **)(row + address);
    return INT32_MIN;
}
