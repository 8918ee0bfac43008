# Runs a program that was built with `cuemu -g` up to the start of its first kernel:
#     gdb -q -x start.gdb --args PROGRAM ARGUMENTS
set confirm off
set debuginfod enabled off
set print thread-events off
set environment CUEMU_GDB_SCRIPT 1
pipe skip -gfile */include/cuemu/*.h | cat >/dev/null

# A kernel's body is compiled as a lambda, whose name tells nothing. So a stop names the kernel and
# the thread, and then shows only the line.
set print frame-info source-line
define hook-backtrace
  set print frame-info auto
end
define hookpost-backtrace
  set print frame-info source-line
end

define show-thread
  if *(char **)&'cuemu::running_kernel'
    printf "[kernel %s, ", *(char **)&'cuemu::running_kernel'
    printf "block (%u, %u, %u), ", blockIdx.x, blockIdx.y, blockIdx.z
    printf "thread (%u, %u, %u)]\n", threadIdx.x, threadIdx.y, threadIdx.z
  end
end
define hook-stop
  if $_isvoid($_exitcode) && $_isvoid($_exitsignal)
    if $pc == &cuemu_fault_found
      while *(char **)&cuemu_faulty_instruction && $pc != *(char **)&cuemu_faulty_instruction
        up-silently
      end
    end
    if $pc != &cuemu_thread_begins
      show-thread
    end
  end
end

define hook-run
  set $_exitcode = $void
  set $_exitsignal = $void
end

pipe break *cuemu_fault_found | cat >/dev/null
commands
  silent
  frame
end

define await-thread
  pipe tbreak *cuemu_thread_begins | cat >/dev/null
  commands
    silent
  end
  $arg0
  if $_thread
    if $pc == &cuemu_thread_begins
      finish
    end
  end
end
define next-thread
  await-thread continue
end
document next-thread
Go on until the next CUDA thread begins its kernel.
end

await-thread run
