"""The names of the arguments of PyTorch's operators, which a trace passes only by position."""

_CONVOLUTION = "input weight bias stride padding dilation transposed? output_padding groups"
_RECURRENT = "input hx params has_biases? num_layers dropout train? bidirectional? batch_first?"
_NORM = "input weight bias running_mean running_var"
_MAKER = "dtype - - -"

# A `?` marks a flag, which the trace writes as 0 or 1. A `-` is an argument that only tunes the run.
_SIGNATURES = {
    "_convolution": [f"{_CONVOLUTION} - - - -", f"{_CONVOLUTION} - - -"],
    "convolution": [_CONVOLUTION],
    "_convolution_mode conv1d conv2d conv3d": ["input weight bias stride padding dilation groups"],
    "linear": ["input weight bias"],
    "addmm baddbmm": ["bias input weight beta alpha"],
    "embedding": ["weight input padding_idx scale_grad_by_freq? sparse?"],
    "lstm gru rnn_tanh rnn_relu": [_RECURRENT],
    "scaled_dot_product_attention": [
        "query key value attn_mask dropout_p is_causal? scale enable_gqa?",
        "query key value attn_mask dropout_p is_causal? scale",
        "query key value attn_mask dropout_p is_causal?",
    ],
    "_native_multi_head_attention": [
        "query key value embed_dim num_heads qkv_weight qkv_bias proj_weight proj_bias mask need_weights? "
        "average_attn_weights? mask_type"
    ],
    "_transformer_encoder_layer_fwd": [
        "input embed_dim num_heads qkv_weight qkv_bias proj_weight proj_bias use_gelu? norm_first? eps "
        "norm_weight_1 norm_bias_1 norm_weight_2 norm_bias_2 ffn_weight_1 ffn_bias_1 ffn_weight_2 ffn_bias_2 "
        "mask mask_type"
    ],
    "batch_norm": [f"{_NORM} training? momentum eps -"],
    "instance_norm": [f"{_NORM} use_input_stats? momentum eps -"],
    "layer_norm": ["input normalized_shape weight bias eps -"],
    "rms_norm": ["input normalized_shape weight eps"],
    "group_norm": ["input num_groups weight bias eps -"],
    "max_pool1d max_pool2d max_pool3d max_pool2d_with_indices": [
        "input kernel_size stride padding dilation ceil_mode?"
    ],
    "avg_pool1d avg_pool2d avg_pool3d": [
        "input kernel_size stride padding ceil_mode? count_include_pad? divisor_override",
        "input kernel_size stride padding ceil_mode? count_include_pad?",
    ],
    "adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d adaptive_max_pool1d adaptive_max_pool2d": [
        "input output_size"
    ],
    "upsample_nearest1d upsample_nearest2d upsample_nearest3d": ["input output_size scale_factors"],
    "upsample_linear1d upsample_bilinear2d upsample_bicubic2d upsample_trilinear3d": [
        "input output_size align_corners? scale_factors"
    ],
    "pixel_shuffle": ["input upscale_factor"],
    "pad": ["input pad mode value"],
    "constant_pad_nd": ["input pad value"],
    "reflection_pad1d reflection_pad2d replication_pad1d replication_pad2d": ["input padding"],
    "dropout feature_dropout alpha_dropout": ["input p train?"],
    "leaky_relu": ["input negative_slope"],
    "elu": ["input alpha scale input_scale"],
    "gelu": ["input approximate"],
    "softplus": ["input beta threshold"],
    "hardtanh clamp": ["input min max"],
    "softmax log_softmax cumsum": ["input dim dtype"],
    "mean sum": ["input dim keepdim? dtype", "input dtype"],
    "max min amax amin argmax argmin": ["input dim keepdim?"],
    "topk": ["input k dim largest? sorted?"],
    "add sub rsub": ["input other alpha"],
    "mul div eq ne lt le gt ge": ["input other"],
    "pow": ["input exponent"],
    "masked_fill": ["input mask value"],
    "einsum": ["equation tensors -", "equation tensors"],
    "flatten": ["input start_dim end_dim"],
    "unflatten": ["input dim sizes"],
    "view reshape": ["input shape"],
    "expand": ["input size -"],
    "repeat": ["input repeats"],
    "permute flip": ["input dims"],
    "transpose": ["input dim0 dim1"],
    "squeeze unsqueeze size unbind glu": ["input dim"],
    "cat stack": ["tensors dim"],
    "split split_with_sizes": ["input split_size dim"],
    "chunk": ["input chunks dim"],
    "slice": ["input dim start end step"],
    "select index_select": ["input dim index"],
    "gather": ["input dim index -"],
    "tril triu": ["input diagonal"],
    "contiguous clone": ["input -"],
    "zeros ones": [f"size {_MAKER}"],
    "arange": [f"end {_MAKER}", f"start end {_MAKER}", f"start end step {_MAKER}"],
}
_ARGUMENTS = {
    (f"aten::{op}", len(signature.split())): signature.split()
    for ops, signatures in _SIGNATURES.items()
    for op in ops.split()
    for signature in signatures
}


def argument_names(op: str, count: int) -> list[str]:
    """Nothing for an operator or an overload that is not listed. One that works in place ends in `_`."""
    return _ARGUMENTS.get((op.removesuffix("_"), count), [])
