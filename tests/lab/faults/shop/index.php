<?php
// A shop to replay: a basket behind a form token, a clock, and a count of orders that is its state.
session_start();
$_SESSION['token'] ??= bin2hex(random_bytes(16));
$page = $_GET['page'] ?? 'home';
$orders = (int) file_get_contents('data/orders');
$body = '';
$class = 'plain';

if ($page === 'order') {
    if (($_POST['token'] ?? '') !== $_SESSION['token']) {
        http_response_code(403);
    } else {
        file_put_contents('data/orders', $orders + 1);
        $_SESSION['total'] = (int) $_POST['count'] * 7;
        header('Location: /?page=thanks');
    }
    exit;
}
if ($page === 'leave') {
    header("Location: {$_GET['to']}");
    exit;
}
if ($page === 'echo') {
    header('Content-Type: application/json');
    $files = array_map(fn ($file) => file_get_contents($file['tmp_name']), $_FILES);
    exit(json_encode(['post' => $_POST, 'files' => $files, 'token' => $_SESSION['token'], 'get' => $_GET]));
}
if ($page === 'thanks') {
    $body = "<p>Order $orders costs {$_SESSION['total']}.</p>";
}
if ($page === 'outside') {
    $to = $_GET['to'];
    $body = "<img src='http://$to/a.png' alt=''><iframe src='http://$to/b'></iframe><link rel=preconnect href='http://$to'>
        <script src='http://$to/c.js'></script><img src='/?page=leave&to=http://$to/d' alt=''>
        <script>new WebSocket('ws://$to/e'); fetch('http://$to/f'); alert(1); onload = () => location = 'http://$to/g'</script>";
}
?>
<!doctype html>
<title>Shop</title>
<h1 class="<?= $class ?>">Bean shop</h1>
<?= $body ?>
<form action="/?page=echo" method="post"><input type="hidden" name="kind" value="other"><input name="note"></form>
<form action="/?page=order" method="post">
  <input type="hidden" name="token" value="<?= $_SESSION['token'] ?>">
  <input name="count" value="1"> <button>Buy</button>
</form>
<a href="/?page=echo&amp;token=<?= $_SESSION['token'] ?>">Receipt</a> <a href="/?page=about">About us</a>
<p>It is <?= date('H:i:s') ?></p>
