# The headers of CCCL's that programs include, in any of its versions.
THRUST := addressof adjacent_difference advance allocate_unique binary_search complex copy count \
    device_allocator device_delete device_free device_make_unique device_malloc \
    device_malloc_allocator device_new device_new_allocator device_ptr device_reference \
    device_vector distance equal event execution_policy extrema fill find for_each functional future \
    gather generate host_vector inner_product limits logical memory merge mismatch optional pair \
    partition per_device_resource random reduce remove replace reverse scan scatter sequence \
    set_operations shuffle sort swap system_error tabulate transform transform_reduce transform_scan \
    tuple uninitialized_copy uninitialized_fill unique universal_allocator universal_ptr \
    universal_vector version zip_function detail/config detail/type_traits system/system_error \
    system/omp/execution_policy system/omp/vector
THRUST_ITERATORS := constant_iterator counting_iterator discard_iterator iterator_adaptor \
    iterator_categories iterator_facade iterator_traits offset_iterator permutation_iterator retag \
    reverse_iterator tabulate_output_iterator transform_input_output_iterator transform_iterator \
    transform_output_iterator zip_iterator
THRUST_RANDOM := discard_block_engine linear_congruential_engine linear_feedback_shift_engine \
    normal_distribution subtract_with_carry_engine uniform_int_distribution \
    uniform_real_distribution xor_combine_engine
CUDA_STD := array atomic barrier bit bitset cassert ccomplex cfloat chrono climits cmath complex \
    concepts cstddef cstdint cstdlib cstring ctime expected functional initializer_list \
    inplace_vector iterator latch limits linalg mdspan memory numbers numeric optional ranges ratio \
    semaphore source_location span tuple type_traits utility variant version
CUDA_EXTENDED := atomic barrier bit cmath functional latch mdspan numeric semaphore type_traits \
    version
