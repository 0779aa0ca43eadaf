/* A Hugging Face config.json as an algorithm: the built-in transformer with other defaults. */
#include <ctype.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "algo/reader/defaults.h"
#include "algo/reader/readers.h"
#include "core/base/file.h"
#include "core/text/words.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define EXPERTS "num_local_experts num_experts n_routed_experts moe_num_experts"
#define ACTIVE_EXPERTS "num_experts_per_tok num_experts_per_token top_k_experts moe_top_k moe_k"

enum {
    MOST_BYTES = 16 << 20,
    LARGEST_SIZE = 1 << 30,
    NAME_BYTES = 128,
    USUAL_SEQUENCE = 4096
};

typedef struct {
    const json_t *root;
    archsim_location location;
    archsim_error *err;
} config;

/* Families of models have their own names for one thing. */
static const struct {
    const char *parameter, *keys;
    bool required;
} sizes[] = {
    {"layers", "num_hidden_layers n_layer n_layers num_layers", true},
    {"hidden", "hidden_size n_embd n_embed d_model", true},
    {"heads", "num_attention_heads n_head n_heads num_heads", true},
    {"vocab", "vocab_size padded_vocab_size", true},
    {"ffn", "intermediate_size n_inner ffn_dim ffn_hidden_size", false},
    {"kv_heads", "num_key_value_heads num_kv_heads multi_query_group_num", false},
    {"head_dim", "head_dim kv_channels", false},
    {"experts", EXPERTS, false},
    {"active_experts", ACTIVE_EXPERTS, false},
    {"expert_ffn", "moe_intermediate_size", false},
    {"shared_ffn", "shared_expert_intermediate_size", false},
    {"dense_layers", "first_k_dense_replace", false},
};

/* The value under one of the keys; NULL if there is none, or it is null. */
static const json_t *find(const json_t *object, const char *keys, const char **found)
{
    json_t *value;
    json_object_foreach((json_t *)object, *found, value)
    {
        if (!json_is_null(value) && archsim_words_find(keys, *found) >= 0)
            return value;
    }
    return NULL;
}

/* 0 if the file does not say. */
static archsim_status read_size(const config *c, const char *keys, int64_t *size)
{
    const char *key;
    const json_t *value = find(c->root, keys, &key);
    double number = json_number_value(value);
    *size = 0;
    if (value &&
        (!json_is_number(value) || number < 0 || number > LARGEST_SIZE || number != floor(number)))
        return archsim_bad_input(c->err, c->location, "\"%s\" must be a whole number from 0 to %d",
                                 key, LARGEST_SIZE);
    *size = (int64_t)number;
    return ARCHSIM_OK;
}

/* In lower case, since files also write "SILU" and "SwiGLU". Empty if the file does not say. */
static void read_name(const config *c, const char *keys, char name[NAME_BYTES])
{
    const char *key, *text = json_string_value(find(c->root, keys, &key));
    size_t length = 0;
    for (; text && text[length] && length + 1 < NAME_BYTES; length++)
        name[length] = (char)tolower((unsigned char)text[length]);
    name[length] = '\0';
}

static archsim_status adopt(const config *c, archsim_algorithm *model, const char *name,
                            int64_t value)
{
    return archsim_default_replace(model, name, value, c->location, c->err);
}

static archsim_status adopt_sizes(const config *c, archsim_algorithm *model)
{
    int64_t size;
    for (size_t i = 0; i < ARCHSIM_COUNT(sizes); i++) {
        ARCHSIM_TRY(read_size(c, sizes[i].keys, &size));
        if (size > 0)
            ARCHSIM_TRY(adopt(c, model, sizes[i].parameter, size));
        else if (sizes[i].required)
            return archsim_bad_input(c->err, c->location,
                                     "it gives no \"%.*s\", so it is not the config.json of a "
                                     "language model",
                                     (int)strcspn(sizes[i].keys, " "), sizes[i].keys);
    }
    ARCHSIM_TRY(read_size(c, "max_position_embeddings n_positions max_seq_len", &size));
    return size > 0 && size < USUAL_SEQUENCE ? adopt(c, model, "seq", size) : ARCHSIM_OK;
}

static archsim_status adopt_layer(const config *c, archsim_algorithm *model)
{
    char family[NAME_BYTES], activation[NAME_BYTES];
    read_name(c, "model_type", family);
    read_name(c, "hidden_act activation_function activation", activation);
    bool is_gemma = strstr(family, "gemma");
    const char *key;
    /* A file may leave out its family's default. Those that came after Llama have its keys. */
    bool like_llama = !*activation &&
                      (archsim_words_find("llama mistral mixtral qwen2 qwen3 phi3", family) >= 0 ||
                       find(c->root, "rms_norm_eps moe_intermediate_size", &key) ||
                       strncmp(family, "deepseek", strlen("deepseek")) == 0);
    ARCHSIM_TRY(adopt(c, model, "gated",
                      like_llama || is_gemma || strstr(family, "glm") ||
                          strstr(activation, "glu") ||
                          archsim_words_find("silu swish", activation) >= 0));
    const json_t *tied = json_object_get(c->root, "tie_word_embeddings");
    if (json_is_boolean(tied) || is_gemma)
        ARCHSIM_TRY(adopt(c, model, "tied", !json_is_false(tied)));
    if (json_is_true(json_object_get(c->root, "multi_query")) &&
        !json_is_true(json_object_get(c->root, "new_decoder_architecture")))
        ARCHSIM_TRY(adopt(c, model, "kv_heads", 1));
    return ARCHSIM_OK;
}

static archsim_status adopt_experts(const config *c, archsim_algorithm *model)
{
    int64_t experts, active, shared, width, layers, every;
    ARCHSIM_TRY(read_size(c, EXPERTS, &experts));
    ARCHSIM_TRY(read_size(c, ACTIVE_EXPERTS, &active));
    if (experts > 1 && active == 0)
        return archsim_bad_input(
            c->err, c->location,
            "it has experts, but no \"num_experts_per_tok\"; add how many each "
            "token is sent to");
    ARCHSIM_TRY(read_size(c, "n_shared_experts num_shared_experts", &shared));
    ARCHSIM_TRY(read_size(c, "moe_intermediate_size", &width));
    ARCHSIM_TRY(read_size(c, sizes[0].keys, &layers));
    ARCHSIM_TRY(read_size(c, "decoder_sparse_step interleave_moe_layer_step", &every));
    if (shared * width > 0)
        ARCHSIM_TRY(adopt(c, model, "shared_ffn", shared * width));
    int64_t dense = every > 1
                        ? layers - layers / every
                        : (int64_t)json_array_size(json_object_get(c->root, "mlp_only_layers"));
    return dense > 0 ? adopt(c, model, "dense_layers", dense) : ARCHSIM_OK;
}

/* DeepSeek's attention makes its queries, keys and values from narrow projections. */
static archsim_status adopt_latent_attention(const config *c, archsim_algorithm *model)
{
    const char *const keys[] = {"kv_lora_rank",     "q_lora_rank", "qk_nope_head_dim",
                                "qk_rope_head_dim", "v_head_dim",  sizes[1].keys,
                                sizes[2].keys};
    double read[ARCHSIM_COUNT(keys)];
    for (size_t i = 0; i < ARCHSIM_COUNT(keys); i++) {
        int64_t size;
        ARCHSIM_TRY(read_size(c, keys[i], &size));
        read[i] = (double)size;
    }
    double kv_rank = read[0], q_rank = read[1], plain = read[2], rotary = read[3], value = read[4];
    double hidden = read[5], heads = read[6], queries = heads * (plain + rotary);
    if (kv_rank == 0)
        return ARCHSIM_OK;
    double weights = (q_rank > 0 ? q_rank * (hidden + queries) : hidden * queries) +
                     hidden * (kv_rank + rotary) + kv_rank * heads * (plain + value) +
                     heads * value * hidden;
    ARCHSIM_TRY(adopt(c, model, "head_dim", (int64_t)(plain + rotary + value) / 2));
    return adopt(c, model, "attention_weights", (int64_t)fmin(weights, 0x1p62));
}

static archsim_status read_config(config *c, archsim_algorithm **out)
{
    const json_t *text_model = json_object_get(c->root, "text_config");
    if (json_is_object(text_model))
        c->root = text_model;
    if (json_is_true(json_object_get(c->root, "is_encoder_decoder")))
        return archsim_bad_input(c->err, c->location,
                                 "the model has an encoder and a decoder, and the built-in "
                                 "transformer has a decoder alone");
    const char *key;
    if (find(c->root,
             "mamba_d_state ssm_state_size state_size linear_num_value_heads linear_attn_config "
             "intermediate_size_mlp",
             &key) ||
        find(json_object_get(c->root, "ffn_config"), "moe_num_experts", &key))
        return archsim_bad_input(c->err, c->location,
                                 "\"%s\" belongs to a kind of layer that is not read; give the "
                                 "built-in transformer the nearest sizes with -D",
                                 key);
    ARCHSIM_TRY(archsim_algorithm_load("transformer", out, c->err));
    ARCHSIM_TRY(archsim_input_record(*out, &c->location, c->err));
    ARCHSIM_TRY(adopt_sizes(c, *out));
    ARCHSIM_TRY(adopt_layer(c, *out));
    ARCHSIM_TRY(adopt_experts(c, *out));
    return adopt_latent_attention(c, *out);
}

static size_t mark_size(const char *bytes)
{
    return strncmp(bytes, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK)
                                                                         : 0;
}

bool archsim_model_config_recognises(const archsim_algorithm_input *input)
{
    const char *text = input->bytes + mark_size(input->bytes);
    return text[strspn(text, " \t\r\n")] == '{';
}

static archsim_status parse(const char *path, const char *bytes, size_t size,
                            archsim_algorithm **out, archsim_error *err)
{
    if (size > MOST_BYTES)
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, (archsim_location){.file = path},
                               "a config.json may have at most %d MiB", MOST_BYTES >> 20);
    json_error_t error;
    json_t *root = json_loadb(bytes + mark_size(bytes), size - mark_size(bytes),
                              JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
    if (!root)
        return archsim_bad_input(err, (archsim_location){path, error.line}, "this is not JSON: %s",
                                 error.text);
    archsim_status status = read_config(&(config){root, {.file = path}, err}, out);
    json_decref(root);
    return status;
}

archsim_status archsim_model_config_read(const archsim_algorithm_input *input,
                                         archsim_algorithm **out, archsim_error *err)
{
    if (input->whole)
        return parse(input->path, input->bytes, input->size, out, err);
    char *bytes;
    size_t size;
    ARCHSIM_TRY(archsim_file_read(input->path, &bytes, &size, err));
    archsim_status status = parse(input->path, bytes, size, out, err);
    free(bytes);
    return status;
}
