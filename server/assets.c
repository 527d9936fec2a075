#include "server/assets.h"

#include "base/embedded.h"

#include <gio/gio.h>

typedef struct {
	const char *media_type;
	GBytes *plain;
	GBytes *gzipped;
} Asset;

typedef struct {
	GHashTable *by_name;
	char *address;
} Assets;

static GBytes *
gzip(GBytes *plain)
{
	g_autoptr(GZlibCompressor) compressor = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, 9);
	g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
	g_autoptr(GOutputStream) stream = g_converter_output_stream_new(memory, G_CONVERTER(compressor));

	g_output_stream_write_all(stream, g_bytes_get_data(plain, NULL), g_bytes_get_size(plain), NULL, NULL,
	                          NULL);
	g_output_stream_close(stream, NULL, NULL);
	return g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(memory));
}

static void *
load_assets(G_GNUC_UNUSED void *data)
{
	static Assets assets;
	g_auto(GStrv) names = embedded_list("static");
	g_autoptr(GChecksum) version = g_checksum_new(G_CHECKSUM_SHA256);

	assets.by_name = g_hash_table_new(g_str_hash, g_str_equal);
	for (char **name = names; *name != NULL; name++) {
		g_autofree char *path = g_strconcat("static/", *name, NULL);
		GBytes *plain = embedded_file(path);
		Asset asset = { media_type_of(*name), plain, gzip(plain) };

		g_checksum_update(version, g_bytes_get_data(plain, NULL), g_bytes_get_size(plain));
		g_hash_table_insert(assets.by_name, g_strdup(*name), g_memdup2(&asset, sizeof asset));
	}
	assets.address = g_strdup_printf("/static/%.8s", g_checksum_get_string(version));
	return &assets;
}

static const Assets *
assets(void)
{
	static GOnce once = G_ONCE_INIT;

	return g_once(&once, load_assets, NULL);
}

const char *
assets_address(void)
{
	return assets()->address;
}

/* GET /static/:version/:file */
Response *
asset_get(Request *request, GError **error)
{
	const Asset *asset = g_hash_table_lookup(assets()->by_name, request_param(request, "file"));
	const char *accepted = request_header(request, "accept-encoding");

	if (asset == NULL) {
		error_set(error, ERROR_NOT_FOUND, "There is no such file.");
		return NULL;
	}

	bool use_gzip = accepted != NULL && strstr(accepted, "gzip") != NULL;
	Response *response =
	    response_new(200, asset->media_type, g_bytes_ref(use_gzip ? asset->gzipped : asset->plain));

	if (use_gzip)
		response_set_header(response, "content-encoding", "gzip");
	response_set_header(response, "vary", "accept-encoding");
	if (g_str_has_prefix(request->path, assets_address()))
		response_set_header(response, "cache-control", "public, max-age=31536000, immutable");
	return response;
}
