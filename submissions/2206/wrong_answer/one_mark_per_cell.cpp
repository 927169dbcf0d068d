// Mistake: an early arrival that has spent its break shuts out a later one that has not.
#include <bits/stdc++.h>
using namespace std;

int dx[] = {1, 0, -1, 0}, dy[] = {0, 1, 0, -1};
bool visited[1000][1000];

int main() {
    int n, m;
    cin >> n >> m;
    vector<string> board(n);
    for (auto &row : board) cin >> row;
    queue<tuple<int, int, int, bool>> q;
    q.push({0, 0, 1, false});
    visited[0][0] = true;
    while (!q.empty()) {
        auto [x, y, length, broken] = q.front();
        q.pop();
        if (x == n - 1 && y == m - 1) {
            cout << length << '\n';
            return 0;
        }
        for (int i = 0; i < 4; i++) {
            int nx = x + dx[i], ny = y + dy[i];
            if (nx < 0 || ny < 0 || nx >= n || ny >= m || visited[nx][ny]) continue;
            if (board[nx][ny] == '1' && broken) continue;
            visited[nx][ny] = true;
            q.push({nx, ny, length + 1, broken || board[nx][ny] == '1'});
        }
    }
    cout << -1 << '\n';
}
